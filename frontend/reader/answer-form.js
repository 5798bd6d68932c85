/** The fields beside the answer buttons. What is typed there is kept on the server as a draft. */

/** @import {Widget} from "../widgets/types.js" */
/** @import {Assignment, Draft, Review} from "./types.js" */
import { call } from "../api.js";
import { find, findAll } from "../dom.js";
import { DraftSaver } from "./draft-saver.js";

export class AnswerForm {
  saver = new DraftSaver(this);
  /** Whether each code is accepted or rejected, in a coding question. @type {Map<string, boolean>} */
  verdicts = new Map();
  isReadOnly = false;
  /** @type {Assignment | null} */
  #assignment = null;
  #date = find("#event-date", HTMLInputElement);
  #comment = find("#comment", HTMLInputElement);
  #widget;

  /** @param {Widget} widget */
  constructor(widget) {
    this.#widget = widget;
    this.hasDate = !this.#date.closest("[hidden]");
    find("#actions").addEventListener("input", () => this.saver.changed());
  }

  /** @param {Assignment | null} assignment the person's own earlier answer is all that is ever preselected */
  open(assignment) {
    [this.#assignment, this.saver.failure] = [assignment, null];
    const fields = assignment?.draft ?? assignment?.review;
    this.#date.value = fields?.event_date ?? "";
    this.#comment.value = fields?.comment ?? "";
    this.verdicts = verdictsOf(fields);
    this.mark(assignment?.review?.answer);
  }

  /** @param {Review | null} review given in another tab; it fills only what is empty here */
  merge(review) {
    this.#date.value ||= review?.event_date ?? "";
    this.#comment.value ||= review?.comment ?? "";
    this.verdicts = new Map([...verdictsOf(review), ...this.verdicts]);
    this.mark(review?.answer);
  }

  /** @param {Pick<Draft, "codes" | "rejected_codes">} unsent */
  restoreCodes(unsent) {
    this.verdicts = verdictsOf(unsent);
    this.saver.changed();
  }

  /** @param {boolean} isReadOnly */
  setReadOnly(isReadOnly) {
    this.isReadOnly = this.#date.readOnly = this.#comment.readOnly = isReadOnly;
  }

  /** @param {string | undefined} answer */
  mark(answer) {
    for (const button of findAll(".answer", HTMLButtonElement))
      button.ariaPressed = String(button.dataset.do === answer);
  }

  /** @param {string} date */
  setDate(date) {
    this.#date.value = date;
    this.saver.changed();
  }

  /**
   * @param {string} code
   * @param {boolean | undefined} isAccepted
   */
  setVerdict(code, isAccepted) {
    if (isAccepted === undefined) this.verdicts.delete(code);
    else this.verdicts.set(code, isAccepted);
    this.saver.changed();
  }

  /** @returns {Draft} */
  get fields() {
    const codes = (/** @type {boolean} */ verdict) =>
      [...this.verdicts.keys()].filter((code) => this.verdicts.get(code) === verdict);
    const typed = { event_date: this.#date.value || null, comment: this.#comment.value.trim() };
    return { ...typed, codes: codes(true), rejected_codes: codes(false) };
  }

  get differs() {
    return this.#differsFrom(this.#assignment?.draft ?? this.#assignment?.review);
  }

  get isDraft() {
    return this.#differsFrom(this.#assignment?.review);
  }

  get reminder() {
    return this.isDraft && this.#assignment?.review ? "Draft: answer again" : "";
  }

  /** @param {string} answer */
  problemWith(answer) {
    const accepted = this.fields.codes.length;
    if (this.#widget.marksHaveCodes && answer === "yes" && !accepted)
      return "Accept a code, or press 0 if none applies.";
    if (answer === "no" && accepted) return "A code is accepted. Reject it first, or press D.";
    if (this.#assignment?.task === "adjudicate" && !this.fields.comment) {
      this.#comment.focus();
      return "Give a reason, press Enter, and answer again.";
    }
    return this.#date.validity.badInput && "The event date is incomplete. Finish it or clear it.";
  }

  async save() {
    const [assignment, { fields }] = [this.#assignment, this];
    if (!assignment) return;
    await call("PUT", `assignments/${assignment.id}/draft/`, fields);
    assignment.draft = fields;
  }

  /** @param {Draft | null | undefined} kept */
  #differsFrom(kept) {
    const { event_date, comment } = this.fields;
    const before = verdictsOf(kept);
    const judgedAlike =
      before.size === this.verdicts.size &&
      [...before].every(([code, was]) => this.verdicts.get(code) === was);
    return !judgedAlike || event_date !== (kept?.event_date ?? null) || comment !== (kept?.comment ?? "");
  }
}

/** @param {Partial<Draft> | null | undefined} draft */
function verdictsOf(draft) {
  const { codes = [], rejected_codes = [] } = draft ?? {};
  return new Map([...rejected_codes, ...codes].map((code) => [code, codes.includes(code)]));
}
