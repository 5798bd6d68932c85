/** Sending one question's answer. The browser's storage gets it without its date and comment. */

/** @import {Assignment, Draft, Handout, Review} from "./types.js" */
import { call } from "../api.js";

/**
 * @typedef {Draft & {answer: string}} Answer
 * @typedef {Pick<Answer, "answer" | "codes" | "rejected_codes"> & {replaces: number}} StoredAnswer
 */

export class AnswerSender {
  /** Answers that may have arrived, though no reply did. @type {Set<string>} */
  unconfirmed = new Set();

  /**
   * @param {Assignment} assignment
   * @param {Answer} answer
   * @returns {StoredAnswer}
   */
  toStore(assignment, { answer, codes, rejected_codes }) {
    return { answer, codes, rejected_codes, replaces: assignment.review?.id ?? 0 };
  }

  /**
   * @param {Assignment} assignment
   * @param {StoredAnswer} stored
   */
  hasArrived({ review }, stored) {
    return review?.id !== stored.replaces && review?.answer === stored.answer;
  }

  /**
   * @param {Assignment} assignment
   * @param {Answer} answer
   */
  async send(assignment, answer) {
    const path = `assignments/${assignment.id}/`;
    if ([...this.unconfirmed].some((content) => content !== fingerprint(answer))) {
      // An earlier answer from this tab, whose reply was lost, is no other tab's.
      const review = /** @type {Handout} */ (await call("GET", path)).assignment?.review;
      if (review && this.unconfirmed.has(fingerprint(review))) assignment.review = review;
    }
    this.unconfirmed.add(fingerprint(answer));
    /** @type {Review} */
    const review = await call("POST", `${path}answer/`, { ...answer, replaces: assignment.review?.id ?? 0 });
    this.unconfirmed.clear();
    assignment.review = review;
    if (
      assignment.draft &&
      fingerprint({ ...assignment.draft, answer: answer.answer }) === fingerprint(answer)
    )
      assignment.draft = null;
    return true;
  }
}

/** @param {Answer} answer */
function fingerprint({ answer, event_date, comment, codes }) {
  return JSON.stringify([answer, event_date, comment, codes.toSorted()]);
}
