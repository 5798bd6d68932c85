/** The fields beside the answer buttons. An underlining pass has none. */

/** @import {Review} from "./types.js" */
import { findAll } from "../dom.js";

const [eventDate, comment] = findAll("#event-date, #comment", HTMLInputElement);
let shown = "";

/** @param {Review | null} review the person's own earlier answer; nothing else is ever preselected */
export function fillAnswer(review) {
  if (!comment) return;
  eventDate.value = review?.event_date ?? "";
  comment.value = review?.comment ?? "";
  shown = eventDate.value + comment.value;
  markAnswer(review?.answer);
}

/** @param {Review | null} review saved elsewhere; it fills only what has not been typed here */
export function mergeAnswer(review) {
  if (!comment) return;
  const typed = [eventDate.value, comment.value];
  fillAnswer(review);
  eventDate.value = typed[0] || eventDate.value;
  comment.value = typed[1] || comment.value;
}

/** @param {string | undefined} answer */
export function markAnswer(answer) {
  for (const button of findAll(".answer", HTMLButtonElement))
    button.ariaPressed = String(button.dataset.do === answer);
}

export function answerFields() {
  if (!eventDate.validity.valid)
    throw new Error("The event date is incomplete. Finish it or clear it, then answer.");
  return { event_date: eventDate.value || null, comment: comment.value };
}

export function hasUnsentFields() {
  return Boolean(comment) && eventDate.value + comment.value !== shown;
}

/** Whether to leave the record, asking first if that would drop what was typed. */
export function mayLeave() {
  return !hasUnsentFields() || confirm("The date and comment are saved with an answer. Leave without them?");
}
