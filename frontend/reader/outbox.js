/**
 * Changes to underlinings on their way to the server. Each waits in the browser's storage until the
 * server has it, so it outlives a dropped connection, a reload and a sign-out. Only offsets are
 * stored: the quotes are taken from the record when the change is sent.
 */

/** @import {Change, Handout, StoredMarks, StoredPlace} from "./types.js" */
import { call, hasStatus } from "../api.js";
import { Chart } from "./chart.js";

/** @typedef {{key: string, assignment: number, change: Change, stored: boolean}} Parcel */

export const GONE = "That record is no longer in the project.";
const RETRY_MILLISECONDS = 2000;

export class Outbox extends EventTarget {
  /** Why the last attempt failed, if it did. @type {unknown} */
  failure = null;
  /** @type {Parcel[]} */
  #parcels;
  /** @type {{assignment: number, chart: Chart, saved: StoredMarks} | null} */
  #open = null;
  /** @type {Promise<void> | null} */
  #sending = null;
  #question;
  #prefix;
  #serial = 0;

  /**
   * @param {string} question
   * @param {string} owner tells this person and question from others that use the same browser
   */
  constructor(question, owner) {
    super();
    this.#question = question;
    this.#prefix = `chartlight.outbox.${owner}.`;
    // A key for each change, so that two tabs never overwrite each other's.
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.#prefix));
    this.#parcels = keys.sort().map((key) => ({ key, stored: true, ...JSON.parse(localStorage[key]) }));
    setInterval(() => this.#sendQuietly(), RETRY_MILLISECONDS);
  }

  get unsaved() {
    return this.#parcels.length;
  }

  /**
   * @param {number} assignment
   * @param {Chart} chart
   * @param {StoredMarks} saved
   */
  open(assignment, chart, saved) {
    this.#open = { assignment, chart, saved };
  }

  /**
   * The open record's: what the server has, with the changes that are on their way.
   * @returns {StoredMarks}
   */
  marks() {
    let { underlinings = [], rejections = [] } = this.#open?.saved ?? {};
    for (const { change } of this.#parcels.filter((parcel) => parcel.assignment === this.#open?.assignment)) {
      underlinings = changed(underlinings, change.remove, change.add);
      rejections = changed(rejections, change.restore, change.reject);
    }
    return { underlinings, rejections };
  }

  /** @param {Change} change to the open record */
  post(change) {
    if (!this.#open) return;
    const content = { assignment: this.#open.assignment, change };
    const key = `${this.#prefix}${Date.now()}.${String(this.#serial++).padStart(6, "0")}.${Math.random()}`;
    const parcel = { key, ...content, stored: false };
    this.#parcels.push(parcel);
    this.#sendQuietly();
    this.dispatchEvent(new Event("change"));
    localStorage.setItem(key, JSON.stringify(content));
    parcel.stored = true;
  }

  /** Resolves when the open record's changes are saved, and rejects if they cannot be just now. */
  async flush() {
    await this.#sendQuietly();
    if (this.#parcels.some((parcel) => parcel.assignment === this.#open?.assignment)) throw this.failure;
  }

  /** A failure is kept for the save state to show. */
  #sendQuietly() {
    return (this.#sending ??= this.#sendAll().finally(() => (this.#sending = null)));
  }

  /** Each record's changes go in order, but one record's trouble does not hold up another's. */
  async #sendAll() {
    const stuck = new Set();
    for (let parcel; (parcel = this.#parcels.find((each) => !stuck.has(each.assignment)));) {
      try {
        // Another tab may have sent it, and the person may have undone it there since.
        if (parcel.stored && !(parcel.key in localStorage)) await this.#reload(parcel.assignment);
        else await this.#send(parcel);
        this.#drop(parcel);
      } catch (error) {
        const reason = await this.#whyNever(error);
        if (reason) {
          this.#drop(parcel);
          this.dispatchEvent(new CustomEvent("refused", { detail: reason }));
        } else {
          this.failure = error;
          stuck.add(parcel.assignment);
        }
      }
      if (!this.#parcels.length) this.failure = null;
      this.dispatchEvent(new Event("change"));
    }
  }

  /** @param {unknown} error empty if the change may yet be accepted, as when its author is let back in */
  async #whyNever(error) {
    if (hasStatus(error, 400)) return error.message;
    const isMember =
      hasStatus(error, 404) && (await call("GET", `questions/${this.#question}/`).catch(() => null));
    return isMember ? GONE : "";
  }

  /** @param {number} assignment */
  #reload(assignment) {
    return this.#send({ assignment, change: { add: [], remove: [], reject: [], restore: [] } });
  }

  /** @param {{assignment: number, change: Change}} parcel */
  async #send({ assignment, change }) {
    const chart = this.#open?.assignment === assignment ? this.#open.chart : await fetchChart(assignment);
    const quoted = (/** @type {StoredPlace[]} */ places) =>
      places.map((place) => ({ ...place, quote: chart.has(place) ? chart.quote(chart.place(place)) : "?" }));
    const body = { ...change, add: quoted(change.add), reject: quoted(change.reject) };
    const saved = await call("POST", `assignments/${assignment}/underlinings/`, body);
    if (this.#open?.assignment === assignment) this.#open.saved = saved;
  }

  /** @param {Parcel} parcel */
  #drop(parcel) {
    this.#parcels.splice(this.#parcels.indexOf(parcel), 1);
    localStorage.removeItem(parcel.key);
  }
}

/** @param {number} assignment */
async function fetchChart(assignment) {
  /** @type {Handout} */
  const handout = await call("GET", `assignments/${assignment}/`);
  if (!handout.assignment) throw new Error("The record cannot be opened.");
  return new Chart(handout.assignment.chart);
}

/**
 * @param {StoredPlace[]} places
 * @param {StoredPlace[]} gone
 * @param {StoredPlace[]} added
 */
function changed(places, gone, added) {
  const named = [...gone, ...added];
  const isNamed = (/** @type {StoredPlace} */ a) =>
    named.some(
      (b) => a.note === b.note && a.start === b.start && a.end === b.end && (a.code ?? "") === (b.code ?? ""),
    );
  return [...places.filter((place) => !isNamed(place)), ...added];
}
