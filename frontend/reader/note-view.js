/** One note on the page: its heading, blocks of text, and the folds between them. */

/** @import {Chart} from "./chart.js" */
/** @import {Place, Span} from "./types.js" */
import { count, element } from "../dom.js";
import { Block } from "./block.js";
import { overlap, subtractSpans } from "./places.js";
import { countWords, trimmed } from "./words.js";

/**
 * @typedef {object} Actions
 * @property {(place: Place) => void} unfold
 * @property {(indices: number[]) => void} openNotes
 * @property {(place: Place) => void} goTo
 * @property {{label: string, run: (index: number) => void} | undefined} takeDate
 */

// The browser skips what is out of view, but watching a box costs time on every frame. So a note is
// skipped whole, and only a longer one block by block.
const LINES_IN_A_BOX = 150;
const LINE_REMS = 1.6;
const UNTABBABLE_BUTTON = element("button", { tabIndex: -1 });

export class NoteView {
  /** @type {Block[]} */
  blocks = [];
  element = element("section", { className: "note" });
  /** Each block's first line, and the note's last, by estimate. @type {number[]} */
  #lines = [1];
  #isRendered = false;
  #index;
  #chart;
  #actions;

  /**
   * @param {Chart} chart
   * @param {number} index
   * @param {Span[]} shown
   * @param {Actions} actions
   */
  constructor(chart, index, shown, actions) {
    this.#chart = chart;
    this.#index = index;
    this.#actions = actions;
    for (const span of shown) {
      for (const block of Block.covering({ index, ...span }, chart.notes[index].text, chart.layout(index))) {
        this.blocks.push(block);
        this.#lines.push(this.#length + block.lines + 1);
      }
    }
    if (this.#length > LINES_IN_A_BOX)
      for (const block of this.blocks) makeSkippable(block.element, block.lines);
    else makeSkippable(this.element, this.#length + 1);
  }

  /** Put the text on the page. */
  render() {
    if (this.#isRendered) return;
    this.#isRendered = true;
    const [chart, index, { takeDate }] = [this.#chart, this.#index, this.#actions];
    const { text, date } = chart.notes[index];
    const position = element("small", { className: "push" }, `${index + 1} of ${chart.notes.length}`);
    const useDate =
      takeDate && date.length === 10 && untabbableButton("link", takeDate.label, () => takeDate.run(index));
    this.element.style.minHeight = "";
    const title = element("h2", {}, chart.title(index));
    this.element.append(element("header", {}, title, ...this.#source(), useDate, position));
    let reached = 0;
    for (const block of this.blocks) {
      this.#fold({ index, start: reached, end: block.place.start });
      this.element.append(block.element);
      block.paint();
      reached = block.place.end;
    }
    this.#fold({ index, start: reached, end: text.length });
  }

  /** The tag and the link which show that the text was extracted from a file. */
  #source() {
    const layout = this.#chart.layout(this.#index);
    const original = layout.originalAt(this.blocks[0]?.place.start ?? 0);
    return [
      layout.hasOcr && element("span", { className: "tag" }, "Read by OCR: may hold errors"),
      original && element("a", { href: original.url, target: "_blank", tabIndex: -1 }, "Original"),
    ];
  }

  /** Render when the note nears the view. Until then it takes up its estimated height. */
  renderOnceNear() {
    if (this.#isRendered || this.#length > LINES_IN_A_BOX) return this.render();
    this.element.style.minHeight = `${LINE_REMS * (this.#length + 1)}rem`;
    this.element.addEventListener("contentvisibilityautostatechange", this.#renderIfNear);
  }

  #renderIfNear = (/** @type {Event} */ event) => {
    if (!(/** @type {ContentVisibilityAutoStateChangeEvent} */ (event).skipped)) this.render();
  };

  /**
   * Roughly how far down the text a place is, without having it laid out.
   * @param {Block} block
   * @param {Place} place
   */
  estimateTop(block, { start }) {
    const share = Math.max(0, start - block.place.start) / (block.place.end - block.place.start);
    if (this.#length > LINES_IN_A_BOX) return block.element.offsetTop + share * block.element.offsetHeight;
    const line = this.#lines[this.blocks.indexOf(block)] + share * block.lines;
    return this.element.offsetTop + (line / this.#length) * this.element.offsetHeight;
  }

  get #length() {
    return this.#lines[this.#lines.length - 1];
  }

  /** @param {Place} gap */
  #fold(gap) {
    const { text } = this.#chart.notes[gap.index];
    if (!trimmed(text, gap)) return;
    const words = (/** @type {Span} */ span) => count(countWords(text, span), "word");
    const repeats = this.#chart.repeatsIn(gap.index).filter((repeat) => overlap(repeat, gap));
    if (subtractSpans(gap, repeats).some((rest) => trimmed(text, rest))) {
      return this.element.append(
        untabbableButton("fold", `${words(gap)} folded`, () => this.#actions.unfold(gap)),
      );
    }
    for (const repeat of repeats) {
      const part = { ...gap, start: Math.max(gap.start, repeat.start), end: Math.min(gap.end, repeat.end) };
      const source = this.#chart.title(repeat.original.index);
      this.element.append(
        element(
          "p",
          { className: "repeat" },
          untabbableButton("fold", `${words(part)} repeated from`, () => this.#actions.unfold(part)),
          untabbableButton("link", source, () => this.#actions.goTo(repeat.original)),
        ),
      );
    }
  }
}

/**
 * A fold for whole notes.
 * @param {Chart} chart
 * @param {number[]} indices
 * @param {Actions} actions
 */
export function foldedNotes(chart, indices, actions) {
  const dates = indices.map((index) => chart.notes[index].date).filter(Boolean);
  const label =
    indices.length === 1
      ? `${chart.title(indices[0])} folded`
      : `${count(indices.length, "note")} folded${dates.length ? `, ${dates[0]} to ${dates.at(-1)}` : ""}`;
  return untabbableButton("fold", label, () => actions.openNotes(indices));
}

/**
 * A button that Tab skips: a key does the same, and a long record has hundreds of them.
 * @param {string} className
 * @param {string} label
 * @param {() => void} onclick
 */
function untabbableButton(className, label, onclick) {
  // A long chart has hundreds, and this is quicker than `element`.
  const button = /** @type {HTMLButtonElement} */ (UNTABBABLE_BUTTON.cloneNode());
  button.className = className;
  button.textContent = label;
  button.onclick = onclick;
  return button;
}

/**
 * @param {HTMLElement} box
 * @param {number} lines its height until it has been laid out
 */
function makeSkippable(box, lines) {
  box.style.cssText = `content-visibility: auto; contain-intrinsic-block-size: auto ${LINE_REMS * lines}rem`;
}
