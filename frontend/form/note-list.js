/** The record's notes by date and type, to go to. */

/** @import {Chart} from "../reader/chart.js" */
import { count, element, find } from "../dom.js";

// A longer list starts closed, and is not built until it is opened.
const SHORT = 30;
// A note's first words tell it from others of its type, or of none.
const PREVIEW_LENGTH = 60;

export class NoteList {
  #list = find("#notes ol");
  /** @type {number | undefined} */
  #current;

  /**
   * @param {Chart} chart
   * @param {(index: number) => void} onChoose
   */
  constructor(chart, onChoose) {
    const box = find("#notes", HTMLDetailsElement);
    const fill = () => {
      if (!box.open || this.#list.children.length) return;
      const rows = chart.notes.map(({ text }, index) =>
        element(
          "li",
          {},
          element(
            "button",
            { tabIndex: -1, onclick: () => onChoose(index) },
            chart.title(index),
            " ",
            element("span", { className: "quiet" }, text.slice(0, PREVIEW_LENGTH)),
          ),
        ),
      );
      this.#list.replaceChildren(...rows);
      this.#mark("true");
    };
    find("#notes summary").textContent = `Notes · ${count(chart.notes.length)}`;
    this.#list.replaceChildren();
    box.open = chart.notes.length <= SHORT && matchMedia("(width >= 72rem)").matches;
    box.ontoggle = fill;
    fill();
  }

  /** @param {number | undefined} index the note being read */
  setCurrent(index) {
    if (index === this.#current) return;
    this.#mark(null);
    this.#current = index;
    this.#mark("true")?.scrollIntoView({ block: "nearest" });
  }

  /** @param {"true" | null} state */
  #mark(state) {
    const row = this.#list.children[this.#current ?? -1];
    if (row) row.ariaCurrent = state;
    return row;
  }
}
