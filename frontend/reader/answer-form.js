/** The fields beside the answer buttons. What is typed there is kept on the server as a draft. */

/** @import {Assignment, Draft, Review} from "./types.js" */
import { call } from "../api.js";
import { find, findAll } from "../dom.js";

const SAVE_MILLISECONDS = 700;

export class AnswerForm extends EventTarget {
  /** Why the draft could not be saved, if it could not. @type {unknown} */
  failure = null;
  /** @type {Assignment | null} */
  #assignment = null;
  #saving = Promise.resolve();
  #timer = 0;
  #date = find("#event-date", HTMLInputElement);
  #comment = find("#comment", HTMLInputElement);

  constructor() {
    super();
    find("#actions").addEventListener("input", () => this.#changed());
  }

  /** @param {Assignment | null} assignment the person's own earlier answer is all that is ever preselected */
  open(assignment) {
    this.#assignment = assignment;
    const fields = assignment?.draft ?? assignment?.review;
    this.#date.value = fields?.event_date ?? "";
    this.#comment.value = fields?.comment ?? "";
    this.mark(assignment?.review?.answer);
  }

  /** @param {Review | null} review given in another tab; it fills only what is empty here */
  merge(review) {
    this.#date.value ||= review?.event_date ?? "";
    this.#comment.value ||= review?.comment ?? "";
    this.mark(review?.answer);
  }

  /** @param {string | undefined} answer */
  mark(answer) {
    for (const button of findAll(".answer", HTMLButtonElement))
      button.ariaPressed = String(button.dataset.do === answer);
  }

  /** @param {string} date */
  setDate(date) {
    this.#date.value = date;
    this.#changed();
  }

  /** @returns {Draft} */
  get fields() {
    return { event_date: this.#date.value || null, comment: this.#comment.value.trim() };
  }

  get isUnsaved() {
    return this.#differsFrom(this.#assignment?.draft ?? this.#assignment?.review);
  }

  get isDraft() {
    return this.#differsFrom(this.#assignment?.review);
  }

  check() {
    if (this.#date.validity.badInput) throw new Error("The event date is incomplete. Finish it or clear it.");
  }

  /** Resolves when the server has what is typed. */
  flush() {
    const save = async () => {
      const [assignment, { fields }] = [this.#assignment, this];
      if (!assignment || !this.isUnsaved) return;
      try {
        await call("PUT", `assignments/${assignment.id}/draft/`, fields);
        [assignment.draft, this.failure] = [fields, null];
      } catch (error) {
        throw (this.failure = error);
      } finally {
        this.#changed();
      }
    };
    return (this.#saving = this.#saving.then(save, save));
  }

  #changed() {
    clearTimeout(this.#timer);
    // A failure is kept for the save state to show.
    this.#timer = setTimeout(() => this.flush().catch(() => {}), SAVE_MILLISECONDS * (this.failure ? 3 : 1));
    this.dispatchEvent(new Event("change"));
  }

  /** @param {Draft | null | undefined} kept */
  #differsFrom(kept) {
    const { event_date, comment } = this.fields;
    return event_date !== (kept?.event_date ?? null) || comment !== (kept?.comment ?? "");
  }
}
