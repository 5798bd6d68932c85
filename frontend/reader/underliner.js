/** Making, removing and undoing one's own underlinings in the open record. */

/** @import {Chart} from "./chart.js" */
/** @import {Outbox} from "./outbox.js" */
/** @import {Change, Place} from "./types.js" */
import { inOrder, joined, overlap } from "./places.js";
import { snapToWords } from "./words.js";

export class Underliner {
  /** @type {Change[]} */
  #done = [];
  /** @type {Change[]} */
  #undone = [];
  #chart;
  #outbox;

  /**
   * @param {Chart} chart
   * @param {Outbox} outbox
   */
  constructor(chart, outbox) {
    this.#chart = chart;
    this.#outbox = outbox;
  }

  all() {
    return this.#outbox
      .underlinings()
      .map((stored) => this.#chart.place(stored))
      .sort(inOrder);
  }

  /**
   * Underline whole words. An underlining that the new one overlaps is extended.
   * @param {Place[]} selected
   */
  add(selected) {
    const snapped = selected.flatMap((place) => {
      const words = snapToWords(this.#chart.notes[place.index].text, place);
      return words ? [{ index: place.index, ...words }] : [];
    });
    const touched = this.all().filter((old) => snapped.some((place) => overlap(old, place)));
    const byNote = Map.groupBy([...snapped, ...touched], (place) => place.index);
    this.replace(
      touched,
      [...byNote].flatMap(([index, places]) => joined(places, 0).map((s) => ({ index, ...s }))),
    );
  }

  /** @param {Place[]} places the underlinings that overlap any of these go */
  removeAt(places) {
    this.replace(
      this.all().filter((old) => places.some((place) => overlap(old, place))),
      [],
    );
  }

  /**
   * @param {Place[]} old
   * @param {Place[]} fresh
   */
  replace(old, fresh) {
    const only = (/** @type {Place[]} */ these, /** @type {Place[]} */ those) =>
      these.filter((a) => those.every((b) => inOrder(a, b))).map((place) => this.#chart.stored(place));
    const change = { add: only(fresh, old), remove: only(old, fresh) };
    if (!change.add.length && !change.remove.length) return;
    this.#done.push(change);
    this.#undone = [];
    this.#outbox.post(change);
  }

  undo() {
    this.#reverse(this.#done, this.#undone);
  }

  redo() {
    this.#reverse(this.#undone, this.#done);
  }

  /**
   * @param {Change[]} from
   * @param {Change[]} to
   */
  #reverse(from, to) {
    const change = from.pop();
    if (!change) return;
    const opposite = { add: change.remove, remove: change.add };
    to.push(opposite);
    this.#outbox.post(opposite);
  }
}
