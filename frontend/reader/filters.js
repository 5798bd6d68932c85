/** Narrowing the open record by note type and date. Each record starts unfiltered. */

/** @import {Chart} from "./chart.js" */
import { element, find, findAll } from "../dom.js";

export class Filters {
  /** @type {boolean[]} */
  #kept;
  #form = find("#filters form", HTMLFormElement);

  /**
   * @param {Chart} chart
   * @param {() => void} onChange
   */
  constructor({ notes }, onChange) {
    this.#kept = notes.map(() => true);
    const choices = Array.from(
      Map.groupBy(notes, (note) => note.note_type),
      ([value, { length }]) =>
        element(
          "label",
          { className: "choice" },
          element("input", { type: "checkbox", value }),
          value || "No type",
          element("small", {}, String(length)),
        ),
    );
    find("#note-types").replaceChildren(...choices);
    this.#form.reset();
    const apply = () => {
      const types = findAll(":checked", HTMLInputElement, this.#form).map((box) => box.value);
      const [from, to] = findAll("[type=date]", HTMLInputElement, this.#form).map((field) => field.value);
      // Comparing prefixes keeps a note whose partial or missing date might lie in the range.
      this.#kept = notes.map(
        ({ note_type, date }) =>
          (!types.length || types.includes(note_type)) &&
          from.slice(0, date.length) <= date &&
          date <= (to || "9999-12-31").slice(0, date.length),
      );
      onChange();
    };
    this.#form.onchange = apply;
    find("#unfilter").onclick = () => (this.#form.reset(), apply());
  }

  /** @param {number} index */
  keeps(index) {
    return this.#kept[index];
  }

  get leftOut() {
    return this.#kept.filter((kept) => !kept).length;
  }
}
