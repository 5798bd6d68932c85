/**
 * Changes to underlinings on their way to the server. Each waits in the browser's storage until the
 * server has it, so it outlives a dropped connection, a reload and a sign-out. Only offsets are
 * stored: the quotes are taken from the record when the change is sent.
 */

/** @import {Change, Handout, StoredMarks, StoredPlace} from "./types.js" */
import { call, hasStatus } from "../api.js";
import { Chart } from "./chart.js";

/** @typedef {{key: string, assignment: number, change: Change, stored: boolean}} PendingChange */

export const GONE = "That record is no longer in the project.";
const RETRY_MILLISECONDS = 2000;

export class Outbox extends EventTarget {
  /** Why the last attempt failed, if it did. @type {unknown} */
  failure = null;
  /** @type {PendingChange[]} */
  #queue;
  /** @type {Chart | null} */
  #chart = null;
  /** What the server has, for each assignment in the open record. @type {Map<number, StoredMarks>} */
  #saved = new Map();
  /** @type {Promise<void> | null} */
  #sending = null;
  #subject;
  #prefix;
  #serial = 0;

  /**
   * @param {string} subject the question's or the form's path in the API
   * @param {string[]} owners each tells this person and a question from others that use the same browser
   */
  constructor(subject, owners) {
    super();
    this.#subject = subject;
    const prefixes = owners.map((owner) => `chartlight.outbox.${owner}.`);
    this.#prefix = prefixes[0];
    // A key for each change, so that two tabs never overwrite each other's.
    const keys = Object.keys(localStorage).filter((key) => prefixes.some((each) => key.startsWith(each)));
    this.#queue = keys.sort().map((key) => ({ key, stored: true, ...JSON.parse(localStorage[key]) }));
    setInterval(() => this.#sendInBackground(), RETRY_MILLISECONDS);
  }

  get unsaved() {
    return this.#queue.length;
  }

  /**
   * @param {Chart} chart
   * @param {Map<number, StoredMarks>} saved by assignment
   */
  open(chart, saved) {
    [this.#chart, this.#saved] = [chart, saved];
  }

  /**
   * What the server has, with the changes that are on their way.
   * @param {number} assignment in the open record
   * @returns {StoredMarks}
   */
  marks(assignment) {
    const changes = this.#queue.filter((each) => each.assignment === assignment).map(({ change }) => change);
    return changes.reduce(applied, this.#saved.get(assignment) ?? { underlinings: [], rejections: [] });
  }

  /**
   * @param {number} assignment in the open record
   * @param {Change} change
   */
  post(assignment, change) {
    const content = { assignment, change };
    const key = `${this.#prefix}${Date.now()}.${String(this.#serial++).padStart(6, "0")}.${Math.random()}`;
    const pending = { key, ...content, stored: false };
    this.#queue.push(pending);
    this.#sendInBackground();
    this.dispatchEvent(new Event("change"));
    localStorage.setItem(key, JSON.stringify(content));
    pending.stored = true;
  }

  /** Resolves when the open record's changes are saved, and rejects if they cannot be just now. */
  async flush() {
    await this.#sendInBackground();
    if (this.#queue.some((pending) => this.#saved.has(pending.assignment))) throw this.failure;
  }

  /** A failure is kept for the save state to show. */
  #sendInBackground() {
    return (this.#sending ??= this.#sendAll().finally(() => (this.#sending = null)));
  }

  /** Each record's changes go in order, but one record's trouble does not hold up another's. */
  async #sendAll() {
    const stuck = new Set();
    for (let pending; (pending = this.#queue.find((each) => !stuck.has(each.assignment)));) {
      try {
        // Another tab may have sent it, and the person may have undone it there since.
        if (pending.stored && !(pending.key in localStorage)) await this.#reload(pending.assignment);
        else await this.#send(pending);
        this.#drop(pending);
      } catch (error) {
        const reason = await this.#permanentRefusal(error);
        if (reason) {
          this.#drop(pending);
          this.dispatchEvent(new CustomEvent("refused", { detail: reason }));
        } else {
          this.failure = error;
          stuck.add(pending.assignment);
        }
      }
      if (!this.#queue.length) this.failure = null;
      this.dispatchEvent(new Event("change"));
    }
  }

  /**
   * Why a change will never be accepted. Empty if it still may be, as when its author is let back in.
   * @param {unknown} error
   */
  async #permanentRefusal(error) {
    if (hasStatus(error, 400)) return error.message;
    const isMember = hasStatus(error, 404) && (await call("GET", this.#subject).catch(() => null));
    return isMember ? GONE : "";
  }

  /** @param {number} assignment */
  #reload(assignment) {
    return this.#send({ assignment, change: { add: [], remove: [], reject: [], restore: [] } });
  }

  /** @param {{assignment: number, change: Change}} pending */
  async #send({ assignment, change }) {
    const chart = (this.#saved.has(assignment) && this.#chart) || (await fetchChart(assignment));
    const quoted = (/** @type {StoredPlace[]} */ places) =>
      places.map((place) => ({ ...place, quote: chart.has(place) ? chart.quote(chart.place(place)) : "?" }));
    const body = { ...change, add: quoted(change.add), reject: quoted(change.reject) };
    const saved = await call("POST", `assignments/${assignment}/underlinings/`, body);
    if (this.#saved.has(assignment)) this.#saved.set(assignment, saved);
  }

  /** @param {PendingChange} pending */
  #drop(pending) {
    this.#queue.splice(this.#queue.indexOf(pending), 1);
    localStorage.removeItem(pending.key);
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
 * @param {StoredMarks} marks
 * @param {Change} change
 * @returns {StoredMarks}
 */
export function applied({ underlinings, rejections }, { add, remove, reject, restore }) {
  return {
    underlinings: changed(underlinings, remove, add),
    rejections: changed(rejections, restore, reject),
  };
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
