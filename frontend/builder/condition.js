/** Editing a condition by lists or as text. The text is what is saved, and each follows the other. */

import { element, find, findAll } from "../dom.js";
import { readLogic, writeLogic } from "./logic.js";
import { pageData } from "./page-data.js";

/**
 * @typedef {import("./logic.js").Row} Row
 * @typedef {object} Subject a question or an imported column
 * @property {string} name
 * @property {string} label
 * @property {string} group
 * @property {[code: string, label: string][]} choices
 * @property {string} [kind] a question's answer type
 * @property {boolean} [isList]
 * @property {string[]} [examples] some of a column's values
 */

const EQUALITY = { "=": "is", "<>": "is not" };
const ORDER = { "<": "is below", "<=": "is at most", ">": "is above", ">=": "is at least" };
const PRESENCE = { present: "has a value", absent: "has no value" };
const MEMBERSHIP = { includes: "includes", lacks: "does not include" };

/** @param {HTMLFieldSetElement} fields */
export function setUpCondition(fields) {
  const subjects = new Map(/** @type {Subject[]} */ (pageData("subjects")).map((each) => [each.name, each]));
  const source = find("textarea", HTMLTextAreaElement, fields);
  const lists = find(".lists", HTMLElement, fields);
  const list = find("ol", HTMLElement, lists);
  const joiner = find(".joiner select", HTMLSelectElement, lists);
  const showJoiner = () => (find(".joiner", HTMLElement, lists).hidden = list.children.length < 2);

  function write() {
    const rows = findAll("li", HTMLElement, list).map(rowOf);
    source.value = writeLogic({ joiner: joiner.value, rows: rows.filter((row) => row.name) });
    showJoiner();
  }

  function read() {
    const logic = readLogic(source.value);
    const fits = logic && logic.rows.every((row) => isOffered(row, subjects.get(row.name)));
    lists.hidden = !fits;
    find(".beyond", HTMLElement, fields).hidden = Boolean(fits);
    list.replaceChildren(...(fits ? logic.rows.map((row) => rowElement(row, subjects, write)) : []));
    joiner.value = logic?.joiner ?? "and";
    showJoiner();
  }

  for (const add of findAll(".add", HTMLButtonElement, lists))
    add.onclick = () => {
      const row = list.appendChild(rowElement({ name: "", test: "", value: "" }, subjects, write));
      find("select", HTMLElement, row).focus();
      showJoiner();
    };
  joiner.addEventListener("input", write);
  source.addEventListener("input", read);
  read();
}

/**
 * @param {Subject} subject
 * @returns {Record<string, string>}
 */
function testsFor(subject) {
  if (subject.isList) return MEMBERSHIP;
  return { ...EQUALITY, ...(subject.choices.length ? {} : ORDER), ...PRESENCE };
}

/**
 * @param {Row} row
 * @param {Subject | undefined} subject
 */
function isOffered({ test, value }, subject) {
  if (!subject || !(test in testsFor(subject))) return false;
  return test in PRESENCE || valueField(subject, value).value === value;
}

/**
 * @param {HTMLElement} item
 * @returns {Row}
 */
function rowOf(item) {
  const [name, test, value] = ["name", "test", "value"].map(
    (part) => /** @type {HTMLInputElement | null} */ (item.querySelector(`.${part}`))?.value.trim() ?? "",
  );
  return { name, test, value };
}

/**
 * @param {Row} row
 * @param {Map<string, Subject>} subjects
 * @param {() => void} onChange
 */
function rowElement(row, subjects, onChange) {
  const name = subjectList([...subjects.values()]);
  const remove = element("button", { type: "button", ariaLabel: "Remove the condition" }, "×");
  const item = element("li", {}, name, element("div", { className: "moves" }, remove));

  /** @param {Row} shown */
  function showComparison({ test, value }) {
    for (const old of item.querySelectorAll(".test, .value, datalist")) old.remove();
    const subject = subjects.get(name.value);
    if (!subject) return;
    const tests = select({ className: "test", ariaLabel: "Comparison" }, Object.entries(testsFor(subject)));
    if (test) tests.value = test;
    const field = valueField(subject, value);
    const showValue = () => (field.hidden = field.disabled = tests.value in PRESENCE);
    tests.addEventListener("input", showValue);
    showValue();
    name.after(tests, field);
    if (!subject.examples) return;
    const id = `values-${encodeURIComponent(subject.name)}`;
    item.append(element("datalist", { id }, ...subject.examples.map((each) => new Option(each))));
    field.setAttribute("list", id);
  }

  name.value = row.name;
  showComparison(row);
  name.addEventListener("input", () => showComparison({ name: name.value, test: "", value: "" }));
  item.addEventListener("input", onChange);
  remove.onclick = () => {
    item.closest("fieldset")?.querySelector("textarea")?.focus();
    item.remove();
    onChange();
  };
  return item;
}

/** @param {Subject[]} subjects */
function subjectList(subjects) {
  const list = select({ className: "name", ariaLabel: "Question or column", required: true }, [
    ["", "Choose…"],
  ]);
  for (const label of new Set(subjects.map((subject) => subject.group))) {
    const members = subjects.filter((subject) => subject.group === label);
    list.append(element("optgroup", { label }, ...members.map((each) => new Option(each.label, each.name))));
  }
  return list;
}

/**
 * The field for the compared value. It is required, since an empty one would mean "has no value".
 * @param {Subject} subject
 * @param {string} value
 */
function valueField(subject, value) {
  const properties = { className: "value", ariaLabel: "Value", required: true };
  const type = subject.kind === "number" || subject.kind === "date" ? subject.kind : "text";
  const field = subject.choices.length
    ? select(properties, subject.choices)
    : element("input", { ...properties, type, ...(type === "number" && { step: "any" }) });
  if (value) field.value = value;
  return field;
}

/**
 * @param {Partial<HTMLSelectElement>} properties
 * @param {string[][]} options each one's value and label
 */
function select(properties, options) {
  return element("select", properties, ...options.map(([value, label]) => new Option(label, value)));
}
