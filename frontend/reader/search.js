/** Searching the open record, folded text included. The server reads the query, as it does any other. */

/** @import {Chart} from "./chart.js" */
/** @import {Place, StoredPlace} from "./types.js" */
import { call } from "../api.js";

export class Search {
  /** The matches, in reading order. @type {Place[]} */
  found = [];
  /** Whether there are more matches than the server sent. */
  isCutShort = false;
  /** Why nothing was found, or could be. */
  remark = "";
  hasFailed = false;
  /** Fulfilled once the results are those of what was last typed. @type {Promise<void> | null} */
  pending = null;
  #typed = "";
  #chart;
  #onResults;

  /**
   * @param {Chart} chart
   * @param {() => void} onResults
   */
  constructor(chart, onResults) {
    this.#chart = chart;
    this.#onResults = onResults;
  }

  /** @param {string} typed */
  setQuery(typed) {
    this.#typed = typed.trim();
    if (this.#typed) this.pending ??= this.#fetchLatest();
    else this.show([]);
  }

  /** @param {Place[]} found in place of any search */
  show(found) {
    [this.#typed, this.found, this.remark, this.isCutShort, this.hasFailed] = ["", found, "", false, false];
    this.#onResults();
  }

  close() {
    this.#typed = "";
  }

  /** One request at a time, however fast the typing. */
  async #fetchLatest() {
    let query, results;
    do {
      query = this.#typed;
      results = await this.#fetch(query);
    } while (this.#typed && query !== this.#typed);
    this.pending = null;
    if (!this.#typed) return;
    // Notes may have been added since the record was opened.
    this.found = results.hits.filter((hit) => this.#chart.has(hit)).map((hit) => this.#chart.place(hit));
    [this.remark, this.isCutShort, this.hasFailed] = [results.remark, results.more, !!results.failed];
    this.#onResults();
  }

  /**
   * @param {string} query
   * @returns {Promise<{hits: StoredPlace[], more: boolean, remark: string, failed?: boolean}>}
   */
  async #fetch(query) {
    if (!this.#chart.entry)
      return { hits: [], more: false, remark: "An example cannot be searched.", failed: true };
    return call("POST", `entries/${this.#chart.entry}/search/`, { query }).catch((error) => ({
      hits: [],
      more: false,
      remark: `The record was not searched. ${error.message}`,
      failed: true,
    }));
  }
}
