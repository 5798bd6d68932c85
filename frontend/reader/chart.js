/** A record's notes, and places in them. */

/** @import {ChartData, Place, StoredPlace} from "./types.js" */
import { Offsets } from "./offsets.js";

export class Chart {
  /** @type {Offsets[]} */
  #offsets = [];
  #indexOf;

  /** @param {ChartData} data */
  constructor(data) {
    this.notes = data.notes;
    this.#indexOf = new Map(data.notes.map((note, index) => [note.id, index]));
    this.passages = data.passages.map((passage) => ({ ...this.place(passage), tags: passage.tags }));
    this.hits = data.hits.map((hit) => this.place(hit));
  }

  /** @param {StoredPlace} stored */
  has(stored) {
    return this.#indexOf.has(stored.note);
  }

  /**
   * @param {StoredPlace} stored
   * @returns {Place}
   */
  place({ note, start, end }) {
    const index = this.#indexOf.get(note) ?? -1;
    const offsets = this.#offsetsOf(index);
    return { index, start: offsets.toUnits(start), end: offsets.toUnits(end) };
  }

  /**
   * @param {Place} place
   * @returns {StoredPlace}
   */
  stored({ index, start, end }) {
    const offsets = this.#offsetsOf(index);
    return { note: this.notes[index].id, start: offsets.toPoints(start), end: offsets.toPoints(end) };
  }

  /** @param {Place} place */
  quote({ index, start, end }) {
    return this.notes[index].text.slice(start, end);
  }

  /** @param {number} index */
  title(index) {
    const { date, note_type } = this.notes[index];
    return [date, note_type].filter(Boolean).join(" · ") || `Note ${index + 1}`;
  }

  /** @param {number} index */
  #offsetsOf(index) {
    return (this.#offsets[index] ??= new Offsets(this.notes[index].text));
  }
}
