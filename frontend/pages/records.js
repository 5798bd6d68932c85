/** The list of records: selecting some, from the list or a search, and sending them to reviewers. */

import { call } from "../api.js";
import { count, element, find, findAll } from "../dom.js";
import { attempt, valuesOf } from "../forms.js";
import { RecordSearch } from "./record-search.js";

// The page of a locked form has no controls for sending.
const form = findAll("#sending", HTMLFormElement).at(0);
/** @type {Set<string>} */
const selected = new Set();
let listed = selectable();

const search = new RecordSearch(Boolean(form), (isNew) => {
  if (!form) return;
  if (isNew) {
    selected.clear();
    find("#sent").replaceChildren();
  }
  paint();
});

if (form) {
  find("#content").addEventListener("change", ({ target }) => {
    if (!(target instanceof HTMLInputElement) || !target.closest(".tick")) return;
    if (target.checked) selected.add(target.value);
    else selected.delete(target.value);
    paint();
  });
  find("#select-all").onclick = () => attempt(form, selectAll);
  find("#select-none").onclick = () => select([]);
  find("#take-back").onclick = () => attempt(form, () => takeBack(form));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(form, () => send(form));
  });
  paint();
}

/**
 * The filter's records that await a review: one more than can be sent at once, if there are more.
 * @returns {{records: string[], most: number}}
 */
function selectable() {
  return JSON.parse(document.getElementById("selectable")?.textContent ?? '{"records": [], "most": 0}');
}

function paint() {
  for (const box of findAll(".tick input", HTMLInputElement)) box.checked = selected.has(box.value);
  const records = search.isOn ? search.waiting : listed.records;
  find("#sending .row").hidden = search.isComplete && !records.length;
  const all = find("#select-all");
  all.hidden = search.isComplete && selected.size >= Math.min(records.length, listed.most);
  if (records.length > listed.most)
    all.textContent = `Select the first ${count(listed.most)} that await a review`;
  else if (search.isComplete) all.textContent = `Select all ${count(records.length)} awaiting review`;
  else all.textContent = "Search to the end and select all";
  find("#selected").textContent = `${count(selected.size)} selected`;
  find("#select-none").hidden = !selected.size;
  for (const id of ["#send", "#take-back"]) find(id, HTMLButtonElement).disabled = !selected.size;
}

async function selectAll() {
  if (await search.readUntil(() => search.waiting.length > listed.most))
    select((search.isOn ? search.waiting : listed.records).slice(0, listed.most));
}

/** @param {string[]} records */
function select(records) {
  selected.clear();
  for (const record of records) selected.add(record);
  paint();
}

/** @param {HTMLFormElement} form */
async function send(form) {
  const [records, { to }] = [[...selected], valuesOf(form)];
  const where = find("option:checked", HTMLOptionElement, form).text.replace("To", "to");
  const { moved } = await call("POST", form.dataset.send ?? "", { records, to });
  const rest = `${count(records.length - moved)} needed no review${to ? " by that person" : ""}.`;
  await report(
    `Sent ${count(moved, "record")} ${where}. ${moved < records.length ? rest : ""}`,
    moved === records.length,
  );
}

/** @param {HTMLFormElement} form */
async function takeBack(form) {
  const records = [...selected];
  const { moved } = await call("POST", form.dataset.takeBack ?? "", { records });
  const rest = moved < records.length ? `${count(records.length - moved)} had not been sent. ` : "";
  const opened = moved ? "Any that a reviewer has opened already stays at the front, for anyone." : "";
  await report(`Took back ${count(moved, "record")}. ${rest}${opened}`, moved === records.length);
}

/**
 * Say what was done, and load the list again in place, since a reload would lose the search.
 * @param {string} message
 * @param {boolean} movedAll
 */
async function report(message, movedAll) {
  const link = element("a", { href: "?show=sent" }, "See what is sent");
  const className = `notice ${movedAll ? "good" : "caution"}`;
  find("#sent").replaceChildren(element("p", { className }, message, " ", link));
  select([]);
  const page = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
  find("#records").replaceChildren(...find("#records", HTMLElement, page).childNodes);
  listed = selectable();
  paint();
}
