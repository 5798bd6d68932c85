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
  for (const button of findAll(".answer", HTMLButtonElement))
    button.ariaPressed = String(button.dataset.do === review?.answer);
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
