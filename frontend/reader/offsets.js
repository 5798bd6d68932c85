/** The only place where the server's code points and JavaScript's UTF-16 units meet. */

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
    return points + this.#countWhile((unit, earlier) => unit - earlier < points);
  }

  /** @param {number} units */
  toPoints(units) {
    return units - this.#countWhile((unit) => unit < units);
  }

  /** @param {(unit: number, earlierPairs: number) => boolean} isBefore */
  #countWhile(isBefore) {
    let [low, high] = [0, this.#pairs.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (isBefore(this.#pairs[middle], middle)) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
