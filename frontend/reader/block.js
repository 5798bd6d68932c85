/** A span of a note on the page. Its text nodes hold exactly the note's characters, marked or not. */

/** @import {NoteLayout} from "./note-layout.js" */
/** @import {Mark, Place, Span} from "./types.js" */
import { element } from "../dom.js";
import { wholeCharacter } from "./words.js";

// About a screen, since the browser lays out a whole block if any of it is in view.
const USUAL_LENGTH = 1500;
const LONGEST = 6000;
const CHARACTERS_ON_A_LINE = 70;

export class Block {
  #text;
  /** @type {Mark[]} */
  #marks;
  #isStale = true;

  /**
   * @param {Place} place
   * @param {string} noteText
   * @param {NoteLayout} layout
   */
  constructor(place, noteText, layout) {
    this.place = place;
    this.#marks = layout.marksIn(place);
    // A lone CR ends a line in old files but not on a page. Swapping it keeps every offset.
    this.#text = noteText.slice(place.start, place.end).replace(/\r(?!\n)/g, "\n");
    const breaks = this.#marks.filter((mark) => mark.kind === "line-break").length;
    this.lines = Math.max(
      this.#text.split("\n").length - 1 + breaks,
      Math.ceil(this.#text.length / CHARACTERS_ON_A_LINE + breaks / 2),
    );
    this.element = element("p", { className: "block" });
  }

  /**
   * Cut a place into blocks, at line ends where there are any.
   * @param {Place} place
   * @param {string} text
   * @param {NoteLayout} layout
   */
  static covering({ index, start, end }, text, layout) {
    const blocks = [];
    while (start < end) {
      let cut = end;
      if (end - start > 2 * USUAL_LENGTH) {
        const ahead = text.slice(start + USUAL_LENGTH, Math.min(end, start + LONGEST));
        const found = ahead.match(/\n/) ?? ahead.match(/[.!?] +(?![ ,])/) ?? ahead.match(/ /);
        cut = wholeCharacter(text, start + USUAL_LENGTH + (found ? (found.index ?? 0) + found[0].length : 0));
      }
      blocks.push(new Block({ index, start, end: cut }, text, layout));
      start = cut;
    }
    return blocks;
  }

  /**
   * @param {string} kind the class to paint with
   * @param {Span[]} spans they may overlap each other and reach outside the block
   */
  setMarks(kind, spans) {
    const old = this.#marks.filter((mark) => mark.kind === kind);
    const same = (/** @type {Span} */ { start, end }, /** @type {number} */ i) =>
      start === old[i].start && end === old[i].end;
    if (old.length === spans.length && spans.every(same)) return;
    const others = this.#marks.filter((mark) => mark.kind !== kind);
    this.#marks = [...others, ...spans.map(({ start, end }) => ({ start, end, kind }))];
    this.#isStale = true;
  }

  paint() {
    if (!this.#isStale || !this.element.parentNode) return;
    this.#isStale = false;
    const [{ start, end }, marks] = [this.place, this.#marks];
    const edges = marks.flatMap((mark) => [Math.max(start, mark.start), Math.min(end, mark.end)]);
    const cuts = [...new Set([start, ...edges, end])].sort((a, b) => a - b);
    const pieces = cuts.slice(1).map((to, i) => {
      const text = this.#text.slice(cuts[i] - start, to - start);
      const covering = marks.filter((mark) => mark.start < to && cuts[i] < mark.end);
      return covering.length ? painted(text, covering) : text;
    });
    this.element.replaceChildren(...pieces);
  }

  /**
   * The part of the block that a range covers.
   * @param {Range} range
   * @returns {Place}
   */
  placeOf(range) {
    const { index, start, end } = this.place;
    return {
      index,
      start: this.#unitAt(range.startContainer, range.startOffset) ?? start,
      end: this.#unitAt(range.endContainer, range.endOffset) ?? end,
    };
  }

  /**
   * @param {number} unit within the note
   * @returns {[Node, number]}
   */
  pointAt(unit) {
    let left = unit - this.place.start;
    for (const piece of this.element.childNodes) {
      const length = piece.textContent?.length ?? 0;
      if (left < length || !piece.nextSibling) return [piece.firstChild ?? piece, Math.min(left, length)];
      left -= length;
    }
    return [this.element, 0];
  }

  /**
   * @param {Node} node
   * @param {number} offset
   */
  #unitAt(node, offset) {
    if (!this.element.contains(node)) return null;
    const before = new Range();
    before.setStart(this.element, 0);
    before.setEnd(node, offset);
    return this.place.start + before.toString().length;
  }
}

/**
 * @param {string} text
 * @param {Mark[]} marks
 */
function painted(text, marks) {
  const kinds = marks.map((mark) => mark.kind);
  const tag = kinds.includes("passage") || kinds.includes("reserve") ? "mark" : "span";
  const piece = element(tag, { className: kinds.join(" ") }, text);
  for (const { tab } of marks) if (tab) piece.style.tabSize = `${tab}ch`;
  return piece;
}
