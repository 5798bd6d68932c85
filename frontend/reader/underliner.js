/** Making and removing one's own marks in the open record. */

/** @import {Chart} from "./chart.js" */
/** @import {Outbox} from "./outbox.js" */
/** @import {Change, Place} from "./types.js" */
/** @import {UndoStack} from "./undo-stack.js" */
import { showAlert } from "./frame.js";
import { dismissSentence } from "./dismissals.js";
import { compareMarks, comparePlaces, mergeSpans, overlapsAny, subtractSpans } from "./places.js";
import { snapToWords, trimmed } from "./words.js";

export class Underliner {
  #chart;
  #outbox;
  #assignment;
  #undoStack;
  #onAdd;

  /**
   * @param {Chart} chart
   * @param {Pick<Outbox, "marks" | "post">} outbox
   * @param {number} assignment
   * @param {UndoStack} undoStack
   * @param {(places: Place[]) => void} [onAdd] told of new words; what it changes is undone along with them
   */
  constructor(chart, outbox, assignment, undoStack, onAdd) {
    this.#chart = chart;
    this.#outbox = outbox;
    this.#assignment = assignment;
    this.#undoStack = undoStack;
    this.#onAdd = onAdd;
  }

  get marks() {
    return this.#chart.marks(this.#outbox.marks(this.#assignment));
  }

  /**
   * Underline whole words. An underlining that the new one overlaps is extended, and a rejection is lifted.
   * @param {Place[]} selected
   * @param {Place[]} replaced underlinings that go in the same step
   * @returns {Place[]} the underlinings that cover the selection now
   */
  add(selected, replaced = []) {
    const [snapped, { underlinings, rejections }] = [this.#snapped(selected), this.marks];
    const isSelected = overlapsAny(snapped);
    const near = underlinings.filter(
      (old) => isSelected(old) && replaced.every((other) => comparePlaces(old, other)),
    );
    // Underlinings for different answers stay apart.
    const { supports } = replaced[0] ?? near[0] ?? {};
    const touched = near.filter((old) => old.supports === supports);
    const byNote = Map.groupBy([...snapped, ...touched], (place) => place.index);
    const add = [...byNote].flatMap(([index, places]) =>
      mergeSpans(places, 0).map((s) => ({ index, ...s, supports })),
    );
    const { depth } = this.#undoStack;
    this.#change({ add, remove: [...touched, ...replaced], restore: rejections.filter(isSelected) });
    if (snapped.length && !replaced.length) this.#onAdd?.(snapped);
    this.#undoStack.joinSince(depth);
    return add;
  }

  /**
   * Underline exactly this, as evidence for one answer.
   * @param {Place} place
   * @param {Place[]} replaced
   */
  quote({ index, start, end, supports }, replaced) {
    const place = { index, start, end, supports };
    this.#change({
      add: [place],
      remove: replaced,
      restore: this.marks.rejections.filter(overlapsAny([place])),
    });
    return place;
  }

  /** @param {Place} place its sentence is rejected in every record */
  async rejectEverywhere(place) {
    const [chart, { code }] = [this.#chart, this.#chart];
    const { widget } = chart;
    await dismissSentence(this.#assignment, chart.stored(place), this.#undoStack, () => {
      // The person may have turned to another question while the server looked.
      const isCurrent = chart.widget === widget && chart.code === code;
      if (isCurrent && !this.marks.rejections.some(overlapsAny([place]))) this.toggleRejection(place);
    });
  }

  /** @param {Place[]} selected these words are taken out of the underlinings that hold them */
  erase(selected) {
    this.#change(this.#erasure(selected));
  }

  /** @param {Place} place the underlinings that overlap it go */
  removeAt(place) {
    this.#change({ remove: this.marks.underlinings.filter(overlapsAny([place])) });
  }

  /** @param {Place} place rejected, or restored if it was; what is underlined outside it stays */
  toggleRejection(place) {
    const restore = this.marks.rejections.filter(overlapsAny([place]));
    this.#change(restore.length ? { restore } : { reject: [place], ...this.#erasure([place]) });
    return !restore.length;
  }

  /** @param {Place[]} selected */
  #erasure(selected) {
    const snapped = this.#snapped(selected);
    const remove = this.marks.underlinings.filter(overlapsAny(snapped));
    const add = remove.flatMap(({ index, start, end, supports }) => {
      const { text } = this.#chart.notes[index];
      const rests = subtractSpans(
        { start, end },
        snapped.filter((place) => place.index === index),
      );
      const worded = rests.filter((rest) => /[\p{L}\p{N}]/u.test(text.slice(rest.start, rest.end)));
      return worded.map((rest) => ({ index, ...(trimmed(text, rest) ?? rest), supports }));
    });
    return { add, remove };
  }

  /** @param {Place[]} places */
  #snapped(places) {
    return places.flatMap((place) => {
      const words = snapToWords(this.#chart.notes[place.index].text, place);
      return words ? [{ index: place.index, ...words }] : [];
    });
  }

  /** @param {Partial<Record<keyof Change, Place[]>>} places */
  #change({ add = [], remove = [], reject = [], restore = [] }) {
    const only = (/** @type {Place[]} */ these, /** @type {Place[]} */ those = []) =>
      these.filter((a) => those.every((b) => compareMarks(a, b))).map((place) => this.#chart.stored(place));
    const change = {
      add: only(add, remove),
      remove: only(remove, add),
      reject: only(reject),
      restore: only(restore),
    };
    if (!Object.values(change).some((places) => places.length)) return;
    if (this.#chart.widget?.marksHaveCodes && !this.#chart.code)
      return showAlert("Evidence belongs to a code. Press I to add one.");
    const opposite = {
      add: change.remove,
      remove: change.add,
      reject: change.restore,
      restore: change.reject,
    };
    this.#undoStack.perform({
      apply: () => this.#outbox.post(this.#assignment, change),
      revert: () => this.#outbox.post(this.#assignment, opposite),
    });
  }
}
