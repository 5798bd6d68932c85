/** Which stretches of each note are shown. */

/** @import {Note, Place, Stretch} from "./types.js" */
import { joined } from "./places.js";
import { wholeCharacter } from "./words.js";

const CONTEXT = 160;
// A fold takes a line, so folding less than that would save nothing.
const SMALLEST_FOLD = 80;

export class Folding {
  /** @type {Stretch[][]} */
  #shown;
  #notes;

  /** @param {Note[]} notes all folded, to begin with */
  constructor(notes) {
    this.#notes = notes;
    this.#shown = notes.map(() => []);
  }

  /** @param {Place} place */
  show({ index, start, end }) {
    this.#shown[index].push({ start, end });
  }

  /** @param {number} index */
  showNote(index) {
    this.show({ index, start: 0, end: this.#notes[index].text.length });
  }

  /**
   * Show the place with its context, out to a line end or else a sentence end where one is near.
   * @param {Place} place
   */
  showAround({ index, start, end }) {
    const { text } = this.#notes[index];
    const [from, to] = [Math.max(0, start - CONTEXT), Math.min(text.length, end + CONTEXT)];
    const [before, after] = [text.slice(from, start), text.slice(end, to)];
    const lead = before.match(/\n/) ?? before.match(/[.!?]\s/) ?? before.match(/\s/);
    const tail = after.match(/^[^]*\n/) ?? after.match(/^[^]*[.!?]\s/) ?? after.match(/^[^]*\s/);
    this.show({
      index,
      start: lead ? from + (lead.index ?? 0) + lead[0].length : wholeCharacter(text, from),
      end: tail ? end + tail[0].length : wholeCharacter(text, to),
    });
  }

  /**
   * @param {number} index
   * @returns {Stretch[]} in order, with a worthwhile fold between each two
   */
  shownIn(index) {
    const shown = joined(this.#shown[index], SMALLEST_FOLD);
    const [first, last, { length }] = [shown[0], shown.at(-1), this.#notes[index].text];
    if (first && first.start <= SMALLEST_FOLD) first.start = 0;
    if (last && length - last.end <= SMALLEST_FOLD) last.end = length;
    return (this.#shown[index] = shown);
  }

  /** @param {Place} place */
  shows({ index, start, end }) {
    return this.shownIn(index).some((shown) => shown.start <= start && end <= shown.end);
  }
}
