/** One question for the open record, and what the person has entered for it. */

/** @import {AnswerFields, Value} from "../widgets/types.js" */
/** @import {Fact} from "./conditions.js" */
/** @import {LineData} from "./types.js" */
import { widgetFor } from "../widgets/index.js";

export const NO_VALUE = { value: null, missing: "", typed: "" };

export class QuestionLine {
  /** Whether the question is asked; null while that depends on an unknown answer. @type {boolean | null} */
  asked = null;
  /** The time spent on the question. */
  seconds = 0;

  /** @param {LineData} data */
  constructor(data) {
    this.data = data;
    this.question = data.question;
    this.widget = widgetFor(data.question);
    this.entered = this.saved;
    // A draft may be older than the question's options.
    if (data.draft && this.entered.value !== null && !this.widget.accepts(this.entered.value))
      this.enter(NO_VALUE);
  }

  /** The fields that the server has. A draft of only a comment leaves the answer as it was. */
  get saved() {
    const { draft, answer } = this.data;
    if (!draft) return answerFieldsOf(answer);
    return answerFieldsOf(
      isEmpty(draft) ? { ...draft, value: answer?.value, missing: answer?.missing } : draft,
    );
  }

  /** @param {Partial<AnswerFields>} fields */
  enter(fields) {
    this.entered = { ...this.entered, ...fields };
    // The server drops an empty draft, and the answer that was taken back would return.
    if (this.data.answer && isEmpty(this.entered)) this.entered.missing = "blank";
  }

  get isEmpty() {
    return isEmpty(this.entered);
  }

  get isAutomatic() {
    return (this.data.result ?? this.data.settled)?.status === "automatic";
  }

  get isAnswered() {
    const { value, missing } = this.entered;
    return missing ? missing !== "blank" || !this.question.required : value !== null;
  }

  /** A question in dispute is never left blank by passing over it. */
  get isOptional() {
    return !this.question.required && !this.reviews.length;
  }

  /** Whether the entered answer differs from what was handed in. */
  get isChanged() {
    return fingerprint(this.entered) !== fingerprint(this.data.answer);
  }

  /** The reviewers' answers, which only an adjudicator or an admin is sent. */
  get reviews() {
    return this.data.evidence.answers.filter(({ task }) => task === "review");
  }

  get needsReason() {
    const isNew = this.reviews.length > 0 && !this.reviews.some((review) => isSame(review, this.entered));
    return this.isAnswered && isNew && !this.entered.comment.trim();
  }

  /** Why what is entered cannot be handed in. */
  get problem() {
    if (this.needsReason) return "No reviewer gave this answer, so it needs a reason.";
    return (
      (this.entered.typed && (this.widget.parse?.(this.entered.typed).problem ?? "Type it again.")) || ""
    );
  }

  /**
   * The value that conditions see: a new one, else the settled one, else the person's own, as on the server.
   * @returns {Fact}
   */
  get fact() {
    const { answer, settled, editable, retired } = this.data;
    const raw = (/** @type {Value | null} */ value) => (value === null ? "" : this.widget.raw(value));
    if (editable && !(answer && isSame(answer, this.entered))) {
      if (this.isAnswered) return this.entered.missing ? "" : raw(this.entered.value);
      if (answer) return null;
    }
    const known = settled ?? (retired ? null : answer);
    return known ? raw(known.value) : retired ? "" : null;
  }
}

/**
 * The fields as the server would store them, with defaults filled in.
 * @param {Partial<AnswerFields> | null | undefined} fields
 * @returns {AnswerFields}
 */
export function answerFieldsOf(fields) {
  const {
    value = null,
    missing = "",
    typed = "",
    comment = "",
    rejected_codes = [],
    event_date = null,
  } = fields ?? {};
  return { value, missing, typed: typed.trim(), comment: comment.trim(), rejected_codes, event_date };
}

/** @param {Partial<AnswerFields> | null | undefined} fields */
export function fingerprint(fields) {
  return JSON.stringify(answerFieldsOf(fields));
}

/**
 * @param {{value: Value | null, missing: string}} first
 * @param {{value: Value | null, missing: string}} second
 */
export function isSame(first, second) {
  return first.missing === second.missing && JSON.stringify(first.value) === JSON.stringify(second.value);
}

/** @param {AnswerFields} entered */
function isEmpty({ value, missing, typed }) {
  return value === null && !missing && !typed;
}
