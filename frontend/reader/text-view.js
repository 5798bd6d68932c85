/** A record's notes on the page: headings, blocks of text, and folds between them. */

/** @import {Chart} from "./chart.js" */
/** @import {Folding} from "./folding.js" */
/** @import {Mark, Place} from "./types.js" */
import { count, element } from "../dom.js";
import { Block } from "./block.js";
import { inOrder, overlap } from "./places.js";
import { countWords } from "./words.js";

export class TextView {
  /** @type {Block[]} */
  #blocks = [];
  /** @type {Map<number, Mark[]>} */
  #marks = new Map();
  #pane;
  #chart;
  #onUnfold;

  /**
   * @param {HTMLElement} pane
   * @param {Chart} chart
   * @param {(places: Place[]) => void} onUnfold
   */
  constructor(pane, chart, onUnfold) {
    this.#pane = pane;
    this.#chart = chart;
    this.#onUnfold = onUnfold;
  }

  /** @param {Folding} folding */
  draw(folding) {
    const page = new DocumentFragment();
    /** @type {Place[]} */
    let folded = [];
    const endFold = () => {
      if (folded.length) page.append(this.#fold(folded, this.#describeNotes(folded)));
      folded = [];
    };
    this.#blocks = [];
    this.#chart.notes.forEach(({ text }, index) => {
      if (!folding.shownIn(index).length) return folded.push({ index, start: 0, end: text.length });
      endFold();
      page.append(this.#note(index, folding));
    });
    endFold();
    this.#paint();
    this.#pane.replaceChildren(page);
  }

  /**
   * Draw again without moving what is being read.
   * @param {Folding} folding
   * @param {Place | null} keep
   */
  redraw(folding, keep) {
    const top = keep && this.rectOf(keep)?.top;
    this.draw(folding);
    const moved = keep && this.rectOf(keep)?.top;
    if (top && moved) this.#pane.scrollTop += moved - top;
  }

  /** @param {Mark[]} marks */
  setMarks(marks) {
    this.#marks = Map.groupBy(marks, (mark) => mark.index);
    this.#paint();
  }

  /**
   * The text that a range covers, a place for each unbroken stretch. Folded text is not covered.
   * @param {Range} range
   */
  placesIn(range) {
    /** @type {Place[]} */
    const places = [];
    for (const block of this.#blocks) {
      if (!range.intersectsNode(block.element)) continue;
      const [place, last] = [block.placeOf(range), places.at(-1)];
      if (last?.index === place.index && last.end === place.start) last.end = place.end;
      else places.push(place);
    }
    return places;
  }

  /** @param {Place} place */
  rangeOf(place) {
    const blocks = this.#blocks.filter((block) => overlap(block.place, place));
    if (!blocks.length) return null;
    const range = new Range();
    range.setStart(...blocks[0].pointAt(Math.max(place.start, blocks[0].place.start)));
    range.setEnd(...blocks[blocks.length - 1].pointAt(place.end));
    return range;
  }

  /** @param {Place} place */
  rectOf(place) {
    return this.rangeOf({ ...place, end: place.start + 1 })?.getBoundingClientRect();
  }

  /** @param {Place} place */
  inView(place) {
    const [rect, pane] = [this.rectOf(place), this.#pane.getBoundingClientRect()];
    return Boolean(rect && rect.top > pane.top + 40 && rect.bottom < pane.bottom - 80);
  }

  /** The first block in view or, failing that, the last above it. */
  firstInView() {
    const { top } = this.#pane.getBoundingClientRect();
    const block = this.#blocks.find((each) => each.element.getBoundingClientRect().bottom > top + 40);
    return (block ?? this.#blocks.at(-1))?.place ?? null;
  }

  /** @param {Place} place */
  scrollTo(place) {
    if (this.inView(place)) return;
    const block = this.#blocks.findLast((each) => inOrder(each.place, { ...place, end: Infinity }) < 0);
    // This has the block laid out, and the blocks around it take their true heights.
    block?.element.scrollIntoView({ block: "start" });
    const [rect, pane] = [this.rectOf(place), this.#pane.getBoundingClientRect()];
    if (rect) this.#pane.scrollTop += rect.top - pane.top - pane.height / 3;
  }

  #paint() {
    for (const block of this.#blocks) block.paint(this.#marks.get(block.place.index) ?? []);
  }

  /**
   * @param {number} index
   * @param {Folding} folding
   */
  #note(index, folding) {
    const { text } = this.#chart.notes[index];
    const position = element("small", { className: "push" }, `${index + 1} of ${this.#chart.notes.length}`);
    const section = element(
      "section",
      { className: "note" },
      element("h2", {}, this.#chart.title(index), position),
    );
    let reached = 0;
    const foldUpTo = (/** @type {number} */ end) => {
      const gap = { index, start: reached, end };
      if (end > reached) section.append(this.#fold([gap], `${count(countWords(text, gap), "word")} folded`));
    };
    for (const shown of folding.shownIn(index)) {
      foldUpTo(shown.start);
      for (const block of Block.covering({ index, ...shown }, text)) {
        this.#blocks.push(block);
        section.append(block.element);
      }
      reached = shown.end;
    }
    foldUpTo(text.length);
    return section;
  }

  /** @param {Place[]} notes */
  #describeNotes(notes) {
    if (notes.length === 1) return `${this.#chart.title(notes[0].index)} folded`;
    const dates = notes.map(({ index }) => this.#chart.notes[index].date).filter(Boolean);
    return `${count(notes.length, "note")} folded${dates.length ? `, ${dates[0]} to ${dates.at(-1)}` : ""}`;
  }

  /**
   * @param {Place[]} places
   * @param {string} label
   */
  #fold(places, label) {
    return element("button", { className: "fold", onclick: () => this.#onUnfold(places) }, label);
  }
}
