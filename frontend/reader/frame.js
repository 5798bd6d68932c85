/** What surrounds the text: the record's facts, the queue, the save state and messages. */

/** @import {Outbox} from "./outbox.js" */
/** @import {ChartData, Queue} from "./types.js" */
import { count, explain, find } from "../dom.js";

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

/** @param {Queue} queue */
export function showQueue({ done, left }) {
  find("#queue").textContent = `${count(done)} done, ${count(left)} left`;
}

/** @param {Queue} queue */
export function showIdle({ left, aside }) {
  find("#record-facts").textContent = "";
  find("#idle-title").textContent = left
    ? "Others have the remaining records open"
    : "Nothing is waiting for you";
  const held = `${count(left, "record")} may come free. This page keeps looking.`;
  const putAside = aside ? ` You have put ${count(aside, "record")} aside, which My work lists.` : "";
  find("#idle-text").textContent = (left ? held : "No record needs this work from you just now.") + putAside;
  showDesk(false);
}

/** @param {unknown} problem null to clear */
export function showAlert(problem) {
  find("#alert").hidden = !problem;
  find("#alert").replaceChildren(...(problem ? explain(problem) : []));
}

/** @param {Outbox} outbox */
export function showSaveState({ unsaved, failure }) {
  const state = find("#save-state");
  state.classList.toggle("bad", Boolean(unsaved && failure));
  if (unsaved && failure)
    state.replaceChildren(`${count(unsaved, "change")} not saved yet. `, ...explain(failure));
  else state.textContent = unsaved ? "Saving…" : "Saved";
}

/** @param {boolean} open */
function showDesk(open) {
  find("#idle").hidden = open;
  for (const part of document.querySelectorAll("#desk, #actions")) part.toggleAttribute("hidden", !open);
}
