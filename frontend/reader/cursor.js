/** A selection made without a mouse: a word or a sentence that arrow keys and taps move and extend. */

/** @import {Chart} from "./chart.js" */
/** @import {RecordView} from "./record-view.js" */
/** @import {Place} from "./types.js" */
import { find } from "../dom.js";
import { wordAt, wordIn } from "./words.js";

export class Cursor {
  /** @type {{anchor: Place, focus: Place} | null} */
  #ends = null;
  #chart;
  #recordView;

  /**
   * @param {Chart} chart
   * @param {RecordView} recordView
   */
  constructor(chart, recordView) {
    this.#chart = chart;
    this.#recordView = recordView;
  }

  /** @returns {Place | null} */
  get place() {
    if (!this.#ends) return null;
    const { anchor, focus } = this.#ends;
    return {
      index: anchor.index,
      start: Math.min(anchor.start, focus.start),
      end: Math.max(anchor.end, focus.end),
    };
  }

  /** @param {Place | null} place */
  set(place, extend = false) {
    const anchor = extend && this.#ends?.anchor.index === place?.index ? this.#ends?.anchor : place;
    this.#ends = place && anchor ? { anchor, focus: place } : null;
    const whole = this.place;
    // Nothing is ever selected unseen.
    if (whole) this.#recordView.reveal(whole);
    this.#recordView.textView.setMarks({ cursor: whole ? [whole] : [] });
    find("#spoken").textContent = place ? this.#chart.quote(place) : "";
  }

  /** @param {Place} point the first tap picks a word, and later ones extend the selection */
  tap({ index, start }) {
    this.set({ index, ...wordAt(this.#chart.notes[index].text, start) }, true);
  }

  /**
   * @param {"word" | "sentence"} unit
   * @param {1 | -1} direction
   * @param {boolean} extend
   */
  move(unit, direction, extend) {
    const widen = (/** @type {Place} */ word) => (unit === "word" ? word : this.#chart.sentencesAround(word));
    const focus = this.#ends && (extend ? this.#ends.focus : this.place);
    const from = focus && this.#recordView.textView.isNear(focus) ? widen(focus) : null;
    const word = from ? this.#wordBeyond(from, direction) : this.#firstWord();
    if (!word || (extend && from && word.index !== from.index)) return;
    this.set(widen(word), extend && from !== null);
    this.#recordView.textView.scrollTo(word);
  }

  /** The first word of the current passage if that is in view, or else of the text in view. */
  #firstWord() {
    const place = this.#recordView.placeInView();
    let word = place && this.#wordBeyond({ ...place, end: place.start }, 1);
    for (let next = word; next && this.#recordView.textView.isAbove(next);)
      word = (next = this.#wordBeyond(this.#chart.sentencesAround(next), 1)) ?? word;
    return word;
  }

  /**
   * The next or previous word, skipping folded text.
   * @param {Place} from
   * @param {1 | -1} direction
   * @returns {Place | null}
   */
  #wordBeyond(from, direction) {
    const { blocks } = this.#recordView.textView;
    for (const { place } of direction > 0 ? blocks : blocks.toReversed()) {
      if ((place.index - from.index) * direction < 0) continue;
      let { start, end } = place;
      if (place.index === from.index && direction > 0) start = Math.max(start, from.end);
      else if (place.index === from.index) end = Math.min(end, from.start);
      const word = wordIn(this.#chart.notes[place.index].text, { start, end }, direction);
      if (word) return { index: place.index, ...word };
    }
    return null;
  }
}
