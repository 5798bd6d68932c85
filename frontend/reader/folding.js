/** Which spans of each note are shown. */

/** @import {Chart} from "./chart.js" */
/** @import {Place, Span} from "./types.js" */
import { SHORT } from "./evidence.js";
import { mergeSpans, subtractSpans } from "./places.js";
import { trimmed } from "./words.js";

// About a line on each side.
const CONTEXT = 100;
// A fold takes a line, so folding less than that would save nothing.
const SMALLEST_FOLD = 60;

export class Folding {
  /** Each note's shown spans; null if even its heading is folded. @type {(Span[] | null)[]} */
  #shown;
  #chart;

  /** @param {Chart} chart all folded, to begin with */
  constructor(chart) {
    this.#chart = chart;
    this.#shown = chart.notes.map(() => null);
  }

  /** @param {Place} place */
  show({ index, start, end }) {
    (this.#shown[index] ??= []).push({ start, end });
  }

  /**
   * @param {number} index
   * @param {boolean} withRepeats
   */
  showNote(index, withRepeats) {
    const { text } = this.#chart.notes[index];
    const parts = subtractSpans(
      { start: 0, end: text.length },
      withRepeats ? [] : this.#chart.repeatsIn(index),
    );
    (this.#shown[index] ??= []).push(...parts.flatMap((part) => trimmed(text, part) ?? []));
  }

  /**
   * Show the place's sentences, and up to two on each side that are near. A short one needs the one before it.
   * @param {Place} place
   */
  showAround(place) {
    const around = (before = 0, after = 0) => this.#chart.sentencesAround(place, before, after);
    const own = around();
    const least = own.end - own.start < SHORT ? around(1) : own;
    const [starts, ends] = [[2, 1].map((n) => around(n).start), [2, 1].map((n) => around(0, n).end)];
    this.show({
      index: place.index,
      start: starts.find((start) => place.start - start <= CONTEXT) ?? least.start,
      end: ends.find((end) => end - place.end <= CONTEXT) ?? least.end,
    });
  }

  /**
   * @param {number} index
   * @returns {Span[] | null} in order, with a worthwhile fold between each two
   */
  shownIn(index) {
    if (!this.#shown[index]) return null;
    const shown = mergeSpans(this.#shown[index], SMALLEST_FOLD);
    const [first, last, { length }] = [shown[0], shown.at(-1), this.#chart.notes[index].text];
    if (first && first.start <= SMALLEST_FOLD) first.start = 0;
    if (last && length - last.end <= SMALLEST_FOLD) last.end = length;
    this.#shown[index] = shown;
    return [...shown];
  }

  /** @param {Place} place */
  shows({ index, start, end }) {
    return this.shownIn(index)?.some((shown) => shown.start <= start && end <= shown.end) ?? false;
  }
}
