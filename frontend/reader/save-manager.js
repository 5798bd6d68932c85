/** Everything that goes to the server from the open record, and the save state that tells of it. */

/** @import {DraftSaver} from "./draft-saver.js" */
/** @import {Outbox} from "./outbox.js" */
/** @import {Submission} from "./submission.js" */
import { hasStatus } from "../api.js";
import { count, explain, find } from "../dom.js";
import { showAlert } from "./frame.js";

/**
 * @typedef {object} Fields What is typed or chosen in the open record.
 * @property {DraftSaver} saver
 * @property {boolean} isDraft whether they differ from what was handed in
 * @property {string} reminder what to do, if an answer that was handed in has been changed since
 */

/** Dispatches "refused" when the server turns down a mark for good, and "draftRefused" for a draft. */
export class SaveManager extends EventTarget {
  isLocked = false;
  /** Why marks were turned down since the person last moved on. @type {string[]} */
  refusals = [];
  #flushing = Promise.resolve();
  #form;

  /**
   * @param {Outbox} outbox
   * @param {Submission} submission
   * @param {Fields | null} form
   */
  constructor(outbox, submission, form) {
    super();
    this.#form = form;
    this.outbox = outbox;
    this.submission = submission;
    this.outbox.addEventListener("change", () => this.showState());
    this.outbox.addEventListener("refused", (event) => {
      this.refusals.push(`An underlining could not be saved. ${/** @type {CustomEvent} */ (event).detail}`);
      showAlert(this.refusals.at(-1));
      this.dispatchEvent(new Event("refused"));
    });
    form?.saver.addEventListener("change", () => this.showState());
    form?.saver.addEventListener("refused", () =>
      this.dispatchEvent(new CustomEvent("draftRefused", { detail: form.saver.failure })),
    );
    addEventListener("beforeunload", (event) => {
      if (this.#unsaved || this.submission.isWaiting) event.preventDefault();
    });
  }

  /** Save the marks and the draft, then the answer. Rejects if any of them cannot be saved just now. */
  flush() {
    const save = () =>
      this.submission
        .send(Promise.all([this.outbox.flush(), this.isLocked || this.#form?.saver.flush()]))
        .finally(() => this.showState());
    return (this.#flushing = this.#flushing.then(save, save));
  }

  showState() {
    const problem = this.#problem();
    find("#save-state").classList.toggle("bad", problem !== null);
    find("#save-state").replaceChildren(...(problem ?? [this.#progress()]));
  }

  get #unsaved() {
    return this.outbox.unsaved + (this.#form?.saver.isUnsaved ? 1 : 0);
  }

  #problem() {
    const [{ outbox, submission, refusals }, form] = [this, this.#form];
    const failure = outbox.failure ?? form?.saver.failure;
    const isLost = this.#unsaved || refusals.length || submission.needsRepeating;
    if (this.isLocked) return isLost ? ["Locked: the last change was not saved"] : null;
    if (this.#unsaved && failure)
      return [`${count(this.#unsaved, "change")} not ${outcome(failure)} yet. `, ...explain(failure)];
    if (submission.failure) return [`Not ${outcome(submission.failure)} yet`];
    if (this.#unsaved || submission.isWaiting) return null;
    if (submission.needsRepeating) return ["Not saved"];
    if (refusals.length) return [`${count(refusals.length, "change")} could not be saved`];
    return form?.reminder ? [form.reminder] : null;
  }

  #progress() {
    if (this.isLocked) return "Locked";
    if (this.#unsaved || this.submission.isWaiting) return "Saving…";
    return this.#form?.isDraft ? "Saved as a draft" : "Saved";
  }
}

/**
 * What has not happened after a failure. A request whose reply was lost may have been saved.
 * @param {unknown} failure
 */
export function outcome(failure) {
  const mayHaveArrived = navigator.onLine && [0, 502, 504].some((status) => hasStatus(failure, status));
  return mayHaveArrived ? "confirmed" : "saved";
}
