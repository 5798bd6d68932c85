/** What surrounds the text: the record's facts, the queue, the save state and messages. */

/** @import {ChartData, Guideline, Queue} from "./types.js" */
import { count, explain, find } from "../dom.js";

export const IS_CODING = Boolean(document.querySelector("#codes"));

/** @param {ChartData} chart */
export function showRecord({ record, notes, index_date }) {
  const years = [...new Set(notes.map((note) => note.date.slice(0, 4)).filter(Boolean))];
  const span = years.length > 1 ? `${years[0]}–${years.at(-1)}` : years[0];
  const facts = [
    `Record ${record}`,
    count(notes.length, "note"),
    span,
    index_date && `index date ${index_date}`,
  ];
  find("#record-facts").textContent = facts.filter(Boolean).join(" · ");
  showDesk(true);
}

/**
 * @param {Guideline} guideline
 * @param {Guideline | undefined} before
 */
export function showGuideline({ version, wording, text }, before) {
  find("h1").textContent = wording;
  find("#guideline").textContent = text || "The admin has not written one.";
  if (before && before.version !== version) showAlert("The admin has changed the guideline.", "good");
}

/** @param {Queue} queue */
export function showQueue({ done, left }) {
  find("#queue").textContent = `${count(done)} done, ${count(left)} left`;
}

/** @param {string} answer just given, so that a stray key is noticed; empty to clear */
export function showLastAnswer(answer) {
  const said = (IS_CODING && { yes: "coded", no: "no code" }[answer]) || answer;
  find("#last-answer").textContent = said && `Record before: ${said}`;
}

/** @param {Queue} queue */
export function showIdle({ done, left, aside }) {
  find("#record-facts").textContent = "";
  find("#idle-title").textContent = left
    ? "Others have the remaining records open"
    : "Nothing is waiting for you";
  const held = `${count(left, "record")} may come free. This page keeps looking.`;
  const none = done ? "You have finished all that there is." : "Records will come here when they need you.";
  const putAside = aside ? ` You have put ${count(aside, "record")} aside, which My work lists.` : "";
  find("#idle-text").textContent = (left ? held : none) + putAside;
  showDesk(false);
}

/**
 * @param {unknown} problem null to clear
 * @param {"bad" | "good"} [tone]
 */
export function showAlert(problem, tone = "bad") {
  find("#alert").className = `notice ${tone}`;
  find("#alert").hidden = !problem;
  find("#alert").replaceChildren(...(problem ? explain(problem) : []));
}

/**
 * @param {object} state
 * @param {number} state.unsaved changes that the server does not have
 * @param {unknown} state.failure
 * @param {"" | "sending" | "failed"} state.handingIn
 * @param {boolean} state.isDraft
 * @param {boolean} state.isAnswered
 */
export function showSaveState({ unsaved, failure, handingIn, isDraft, isAnswered }) {
  const [state, isStuck] = [find("#save-state"), Boolean(unsaved && failure)];
  state.classList.toggle("bad", isStuck || handingIn === "failed" || (isDraft && isAnswered && !handingIn));
  if (isStuck) state.replaceChildren(`${count(unsaved, "change")} not saved yet. `, ...explain(failure));
  else if (handingIn === "failed") state.textContent = "Not saved";
  else if (unsaved || handingIn) state.textContent = "Saving…";
  else if (isDraft && isAnswered) state.textContent = "Draft: answer again";
  else state.textContent = isDraft ? "Saved as a draft" : "Saved";
}

/** @param {boolean} open */
function showDesk(open) {
  find("#idle").hidden = open;
  for (const part of document.querySelectorAll("#desk, #actions")) part.toggleAttribute("hidden", !open);
}
