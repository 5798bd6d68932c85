/** The only place where the server's code points and JavaScript's UTF-16 units meet. */

import { countWhile } from "./places.js";

const PAIR = /[\uD800-\uDBFF][\uDC00-\uDFFF]/g;

export class Offsets {
  /** Where each character that takes two units starts. */
  #pairs;

  /** @param {string} text */
  constructor(text) {
    this.#pairs = Array.from(text.matchAll(PAIR), (pair) => pair.index);
  }

  /** @param {number} points */
  toUnits(points) {
    return points + countWhile(this.#pairs, (unit, earlier) => unit - earlier < points);
  }

  /** @param {number} units */
  toPoints(units) {
    return units - countWhile(this.#pairs, (unit) => unit < units);
  }
}
