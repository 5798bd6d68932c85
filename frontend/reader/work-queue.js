/** Working through a queue: opening a record, handing it in, and moving to the next. */

/** @import {SaveManager} from "./save-manager.js" */
/** @import {Queue, Work} from "./types.js" */
import { call, hasStatus, idleSeconds } from "../api.js";
import { find, findAll } from "../dom.js";
import { showAlert, showFailure, showIdle, showLastAnswer, showLock, showQueue } from "./frame.js";
import { LOCKED, TAKEN, withdrawalNotice } from "./notices.js";
import { GONE } from "./outbox.js";
import { outcome } from "./save-manager.js";

/**
 * A question's screen or a form's. Each has its own kind of handout, and of answer left unsent.
 * @typedef {object} Screen
 * @property {(handout: any, unsent: any) => {problems: string[], notices: string[]}} show
 * @property {(handout: any, isConflict: boolean) => string} refresh takes in what changed elsewhere, and gives advice
 * @property {(isReadOnly: boolean, isLocked: boolean) => void} setReadOnly
 * @property {() => void} [onRefusal]
 *
 * @typedef {object} Source
 * @property {string} path the question's or the form's, in the API
 * @property {"assignment" | "reading"} unit what it hands out
 * @property {string} task
 *
 * @typedef {{assignment?: Work | null, reading?: Work | null, previous: number | null, queue: Queue, locked: boolean}} Handout
 */

// A key that comes this soon after a record appears, or after another such key, was not meant for it.
const UNSEEN_MILLISECONDS = 350;
const RETRY_MILLISECONDS = 2000;
const RENEW_MILLISECONDS = 20_000;
const AWAY_SECONDS = 600;

export class WorkQueue {
  /** @type {Work | null} */
  #work = null;
  /** @type {number | null} */
  #previous = null;
  #isBusy = false;
  #ignoredAt = 0;
  #source;
  #saveManager;
  #screen;

  /**
   * @param {Source} source
   * @param {SaveManager} saveManager
   * @param {Screen} screen
   */
  constructor(source, saveManager, screen) {
    this.#source = source;
    this.#saveManager = saveManager;
    this.#screen = screen;
    saveManager.addEventListener("refused", () => this.#checkLock());
    saveManager.addEventListener("draftRefused", (event) => {
      // While a record is handed in, the refusal of its draft is reported as the answer's.
      if (!saveManager.submission.isWaiting) this.#recover(/** @type {CustomEvent} */ (event).detail);
    });
    this.#retrySubmissions();
    setInterval(() => this.#renewLease(), RENEW_MILLISECONDS);
  }

  get isEditable() {
    return !this.#isBusy && !this.#saveManager.isLocked;
  }

  /** Whether a key pressed now can be meant for the open record, and is not the rest of a typed word. */
  acceptsKey() {
    const now = performance.now();
    if (!this.isEditable || !this.#work) return false;
    if (now - this.#ignoredAt >= UNSEEN_MILLISECONDS) return true;
    this.#ignoredAt = now;
    return false;
  }

  /** Open the first record. Unsent changes are sent first; if that fails, it still opens and shows them. */
  begin() {
    return this.#move(Number(new URLSearchParams(location.search).get(this.#source.unit)) || undefined);
  }

  /**
   * @param {"answer" | "finish" | "aside"} route
   * @param {object} body
   * @param {string} answerText the answer in words, to show over the next record
   */
  async handIn(route, body, answerText = "") {
    const work = this.#work;
    if (!this.acceptsKey() || !work) return;
    this.#saveManager.submission.queue({ work, route, body });
    this.#saveManager.showState();
    if ((await this.#move()) && this.#work?.id !== work.id) showLastAnswer(answerText);
  }

  putAside() {
    return this.#work?.state === "finished" ? this.#move() : this.handIn("aside", {});
  }

  back() {
    if (this.#previous) this.#move(this.#previous);
  }

  /**
   * Save, then leave. One move at a time: keys pressed meanwhile never reach a record not yet seen.
   * @param {number} [target] an assignment or a reading; with none, the next in the queue
   * @returns {Promise<boolean>} whether all went as asked
   */
  async #move(target) {
    if (this.#isBusy) return false;
    const { submission } = this.#saveManager;
    this.#setBusy(true);
    this.#saveManager.refusals = [];
    showLastAnswer("");
    let workId = this.#work?.id;
    try {
      try {
        await this.#saveManager.flush();
        workId = target ?? submission.nextToReopen;
        this.#show(await this.#fetch(workId), this.#saveManager.refusals.slice(-1));
        return true;
      } catch (error) {
        if (!hasStatus(error, 404)) throw error;
        const handout = await this.#fetch();
        if (workId) submission.forget(workId);
        this.#show(handout, [GONE]);
      }
    } catch (error) {
      await this.#report(error);
    } finally {
      this.#setBusy(false);
    }
    return false;
  }

  /**
   * @param {number} [id]
   * @returns {Promise<Handout>}
   */
  #fetch(id) {
    const { path, unit, task } = this.#source;
    return id ? call("GET", `${unit}s/${id}/`) : call("POST", `${path}next/`, { task });
  }

  /** @param {unknown} error of saving, or of opening the next record */
  async #report(error) {
    const { submission } = this.#saveManager;
    if (submission.isWaiting)
      return showFailure(`Not ${outcome(error)} yet.`, error, "Your work waits, and goes when it can.");
    if (!submission.needsRepeating) return showAlert(error);
    this.#screen.onRefusal?.();
    await this.#recover(error);
  }

  /** @param {unknown} refusal of an answer or a draft, because of a lock or of a change made elsewhere */
  async #recover(refusal) {
    const work = this.#work;
    await this.#checkLock();
    if (this.#saveManager.isLocked) return;
    const fresh = work && (await this.#fetch(work.id).catch(() => null));
    const advice = fresh && work === this.#work ? this.#screen.refresh(fresh, hasStatus(refusal, 409)) : "";
    showFailure("Not saved.", refusal, advice);
  }

  /** A refusal is how the screen learns of a lock that came while it was open. */
  async #checkLock() {
    const subject = await call("GET", this.#source.path).catch(() => null);
    if (!subject?.locked_at || this.#saveManager.isLocked) return;
    this.#setLocked(true);
    showFailure("Not saved.", LOCKED);
  }

  /** @param {boolean} isLocked */
  #setLocked(isLocked) {
    this.#saveManager.isLocked = isLocked;
    this.#saveManager.showState();
    showLock(isLocked);
    this.#screen.setReadOnly(!this.isEditable, isLocked);
  }

  /** @param {boolean} isBusy */
  #setBusy(isBusy) {
    this.#isBusy = isBusy;
    find("#reader").ariaBusy = String(isBusy);
    // What was typed now would belong to no record.
    this.#screen.setReadOnly(!this.isEditable, this.#saveManager.isLocked);
  }

  /**
   * @param {Handout} handout
   * @param {string[]} earlierProblems those met while saving the record before
   */
  #show(handout, earlierProblems) {
    const [{ unit, task }, { previous, queue, locked }] = [this.#source, handout];
    const work = handout[unit] ?? null;
    if (work && work.task !== task) return location.replace(`../${work.task}/?${unit}=${work.id}`);
    [this.#work, this.#previous] = [work, previous];
    history.replaceState(null, "", work ? `?${unit}=${work.id}` : location.pathname);
    showQueue(queue);
    for (const back of findAll("[data-do=back]", HTMLButtonElement)) back.disabled = !previous;
    const shown = this.#screen.show(handout, this.#saveManager.submission.open(work));
    if (work && locked) this.#saveManager.submission.forget(work.id);
    if (!work) showIdle(queue, locked);
    const problems = [...earlierProblems, ...shown.problems, !locked && work?.taken && TAKEN].filter(Boolean);
    const notices = [...shown.notices, work && locked && LOCKED, work && withdrawalNotice(work.chart)];
    showAlert([...problems, ...notices].filter(Boolean).join(" "), problems.length ? "bad" : "caution");
    this.#ignoredAt = performance.now();
    this.#setLocked(locked);
  }

  /** Retry a waiting answer. Its record stays open, or a key meant to repeat the answer could land on the next. */
  async #retrySubmissions() {
    for (;;) {
      await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
      if (this.#isBusy || !this.#saveManager.submission.isWaiting) continue;
      try {
        await this.#saveManager.flush();
        if (!this.#isBusy) showAlert("It is saved now. Press the same key or button to go on.", "good");
      } catch (error) {
        if (!this.#saveManager.submission.isWaiting) await this.#report(error);
      }
    }
  }

  /** Renew the lease on the open record while someone is here, or look for one that has come free. */
  async #renewLease() {
    const work = this.#work;
    if (!this.isEditable || idleSeconds() > AWAY_SECONDS) return;
    if (!work) return this.#move();
    if (work.state === "finished") return;
    // A lost connection is reported by whatever next has something to save.
    const path = `${this.#source.unit}s/${work.id}/hold/`;
    const { held } = await call("POST", path).catch(() => ({ held: true }));
    if (!held && work === this.#work) showAlert(TAKEN);
  }
}
