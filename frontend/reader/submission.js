/**
 * Handing a record in. What cannot be sent waits in this tab, whole, and is sent again. The browser's
 * storage keeps nothing that may quote a note. So after the tab has closed, the record is shown to its
 * reader to answer again, and an answer is never sent incomplete.
 */

/** @import {Work} from "./types.js" */
import { call, hasStatus } from "../api.js";

/**
 * @typedef {{work: Work, route: "answer" | "finish" | "aside", body: object}} Request
 *
 * @typedef {object} Sender Knows what an answer is: a question's or a form's.
 * @property {Set<string>} unconfirmed what it has sent for the open record, with no reply
 * @property {(work: any, body: any) => object} toStore
 * @property {(work: any, stored: any) => boolean} hasArrived
 * @property {(work: any, body: any) => Promise<boolean>} send false if more is asked of the record
 */

export class Submission {
  /** Why the last attempt failed, if it did. @type {unknown} */
  failure = null;
  /** Whether the open record has an answer that will not be saved unless it is given again. */
  needsRepeating = false;
  /** @type {Request | null} */
  #waiting = null;
  /** The work to open next: an earlier tab left its answer unsent, or more is asked. @type {Set<number>} */
  #toReopen;
  #prefix;
  #route;
  #sender;

  /**
   * @param {string} owner tells this person, question and task from others that use the same browser
   * @param {"assignments" | "readings"} route
   * @param {Sender} sender
   */
  constructor(owner, route, sender) {
    this.#prefix = `chartlight.answer.${owner}.`;
    this.#route = route;
    this.#sender = sender;
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.#prefix));
    this.#toReopen = new Set(keys.map((key) => Number(key.slice(this.#prefix.length))));
  }

  get isWaiting() {
    return this.#waiting !== null;
  }

  /** @returns {number | undefined} */
  get nextToReopen() {
    return [...this.#toReopen][0];
  }

  /**
   * @param {Work | null} work
   * @returns {object | null} what was stored of its answer, if that never arrived
   */
  open(work) {
    [this.#waiting, this.failure, this.needsRepeating] = [null, null, false];
    this.#sender.unconfirmed.clear();
    if (!work) return null;
    const stored = JSON.parse(localStorage.getItem(this.#prefix + work.id) ?? "null");
    this.needsRepeating = stored !== null && !this.#sender.hasArrived(work, stored);
    if (!this.needsRepeating) this.forget(work.id);
    this.#toReopen.delete(work.id);
    return this.needsRepeating ? stored : null;
  }

  /** @param {Request} request takes the place of one that is waiting */
  queue(request) {
    [this.#waiting, this.failure, this.needsRepeating] = [request, null, false];
    const { work, route, body } = request;
    if (route !== "answer") return this.forget(work.id);
    localStorage.setItem(this.#prefix + work.id, JSON.stringify(this.#sender.toStore(work, body)));
  }

  /** @param {number} work */
  forget(work) {
    this.#toReopen.delete(work);
    localStorage.removeItem(this.#prefix + work);
  }

  /**
   * Send what is waiting, and bring its work up to date.
   * @param {Promise<unknown>} prerequisite saves the work that must arrive first
   */
  async send(prerequisite) {
    const request = this.#waiting;
    if (!request) return void (await prerequisite);
    const { work, route, body } = request;
    try {
      await prerequisite;
      const isDone = route !== "answer" || (await this.#sender.send(work, body));
      if (route !== "answer") await call("POST", `${this.#route}/${work.id}/${route}/`, body);
      this.#settle(request);
      if (isDone) work.state = route === "aside" ? "aside" : "finished";
      else this.#toReopen.add(work.id);
    } catch (error) {
      if (hasStatus(error, 400) || hasStatus(error, 409)) this.#settle(request, true);
      else this.failure = error;
      throw error;
    }
  }

  /** @param {Request} request a newer one may be waiting by now */
  #settle(request, isRefused = false) {
    if (this.#waiting !== request) return;
    [this.#waiting, this.failure, this.needsRepeating] = [null, null, isRefused];
    this.forget(request.work.id);
  }
}
