/** What surrounds the text: the record's facts, the queue and messages. */

/** @import {TextData, Guideline, Queue} from "./types.js" */
import { count, explain, find, findAll } from "../dom.js";

/** What the screen is for: a question or a form. */
export const SUBJECT = find("#reader").dataset.subject;

/** @param {TextData} chart */
export function showRecord({ record, covariates, notes, index_date }) {
  const years = [...new Set(notes.map((note) => note.date.slice(0, 4)).filter(Boolean))];
  const span = years.length > 1 ? `${years[0]}–${years.at(-1)}` : years[0];
  const facts = [
    `Record ${record}`,
    ...covariates.map(({ name, value }) => `${name} ${value}`),
    count(notes.length, "note"),
    span,
    index_date && `index date ${index_date}`,
  ];
  find("#record-facts").textContent = facts.filter(Boolean).join(" · ");
  showWorkspace(true);
}

/** @param {Guideline} guideline */
export function showGuideline({ wording, text }) {
  find("h1").textContent = wording;
  find("#guideline").textContent = text || "The admin has not written one.";
}

/** @param {Queue} queue */
export function showQueue({ done, left }) {
  find("#queue").textContent = `${count(done)} done, ${count(left)} left`;
}

/** @param {string} answer just given, so that a stray key is noticed; empty to clear */
export function showLastAnswer(answer) {
  find("#last-answer").textContent = answer && `Record before: ${answer}`;
}

/**
 * @param {Queue} queue
 * @param {boolean} isLocked
 */
export function showIdle({ done, left, aside }, isLocked) {
  find("#record-facts").textContent = "";
  find("#idle-title").textContent = left
    ? "Others have the remaining records open"
    : "Nothing is waiting for you";
  const held = `${count(left, "record")} may come free. This page keeps looking.`;
  const none = done ? "You have finished all that there is." : "Records will come here when they need you.";
  const putAside = aside ? ` You have put ${count(aside, "record")} aside, which My work lists.` : "";
  find("#idle-text").textContent = isLocked ? `The ${SUBJECT} is locked.` : (left ? held : none) + putAside;
  showWorkspace(false);
}

/**
 * @param {unknown} problem null to clear
 * @param {`${"bad" | "caution" | "good"}${"" | " transient"}`} [tone] a transient alert is cleared when the question changes
 */
export function showAlert(problem, tone = "bad") {
  find("#alert").className = `notice ${tone}`;
  find("#alert").hidden = !problem;
  find("#alert").replaceChildren(...(problem ? explain(problem) : []));
}

export function clearTransientAlert() {
  if (find("#alert").classList.contains("transient")) showAlert(null);
}

/**
 * @param {string} outcome
 * @param {unknown} cause
 */
export function showFailure(outcome, cause, advice = "") {
  showAlert(cause);
  find("#alert").prepend(`${outcome} `);
  find("#alert").append(advice && ` ${advice}`);
}

/** @param {boolean} isLocked */
export function showLock(isLocked) {
  find("#reader").classList.toggle("locked", isLocked);
  for (const button of findAll("#actions button:not([data-do=back]), [data-edits]", HTMLButtonElement))
    button.disabled = isLocked;
}

/** @param {boolean} open */
function showWorkspace(open) {
  find("#idle").hidden = open;
  for (const part of document.querySelectorAll("#workspace, #marking, #actions"))
    part.toggleAttribute("hidden", !open);
}
