/** A note's headings, restored line breaks, columns and pages, in UTF-16 units. */

/** @import {Offsets} from "./offsets.js" */
/** @import {LayoutData, Mark, Original, Span} from "./types.js" */
import { countWhile } from "./places.js";

export class NoteLayout {
  #sections;
  #pages;
  #url;
  /** Within each list, the marks are in order and apart. @type {Mark[][]} */
  #marks;

  /**
   * @param {LayoutData} data
   * @param {Original | null} original
   * @param {Offsets} offsets
   */
  constructor({ sections, breaks, wrapped = [], columns }, original, offsets) {
    const span = (/** @type {number} */ start, /** @type {number} */ end) => ({
      start: offsets.toUnits(start),
      end: offsets.toUnits(end),
    });
    this.#sections = sections
      .filter((section) => !section.is_subsection)
      .map(({ name, start }) => ({ name, start: offsets.toUnits(start) }));
    this.#url = original?.url;
    this.#pages = original?.pages.map(({ start, ocr }) => ({ start: offsets.toUnits(start), ocr })) ?? [];
    this.#marks = [
      sections.map(({ start, body, is_subsection }) => ({
        ...span(start, body),
        kind: is_subsection ? "subheading" : "heading",
      })),
      breaks.map(([start, end]) => ({ ...span(start, end), kind: "line-break" })),
      wrapped.map(([start, end]) => ({ ...span(start, end), kind: "wrapped" })),
      columns.map(({ start, end, tab }) => ({ ...span(start, end), kind: "columns", tab })),
    ];
  }

  /** @param {Span} span */
  marksIn({ start, end }) {
    return this.#marks.flatMap((marks) =>
      marks.slice(
        countWhile(marks, (mark) => mark.end <= start),
        countWhile(marks, (mark) => mark.start < end),
      ),
    );
  }

  /** @param {number} unit */
  sectionAt(unit) {
    const name = this.#sections[countWhile(this.#sections, ({ start }) => start <= unit) - 1]?.name ?? "";
    // Capitals are hard to read in a list, but "HPI" needs them.
    return name.length > 3 && name === name.toUpperCase() ? name[0] + name.slice(1).toLowerCase() : name;
  }

  /** @param {number} end of a sentence, which does not take in a comma that stands for a line break */
  beforeBreak(end) {
    const last = this.marksIn({ start: end - 1, end }).find((mark) => mark.kind === "line-break");
    return last ? last.start : end;
  }

  get hasOcr() {
    return this.#pages.some((page) => page.ocr);
  }

  /**
   * Where the original shows a place, if there is an original.
   * @param {number} unit
   */
  originalAt(unit) {
    if (!this.#url) return null;
    const number = countWhile(this.#pages, ({ start }) => start <= unit);
    const isOcr = this.#pages[number - 1]?.ocr ?? false;
    return { number, isOcr, url: number ? `${this.#url}?page=${number}` : this.#url };
  }
}
