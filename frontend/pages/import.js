/** The import page: send the files, show how they would be read, and let the admin correct that. */

import { call } from "../api.js";
import { count, element, find, findAll } from "../dom.js";
import { attempt, showProblem, valuesOf } from "../forms.js";

/**
 * @typedef {object} Preview
 * @property {string} format
 * @property {string[]} header
 * @property {Record<string, string | null>} columns
 * @property {string[][]} rows
 * @property {string | null} problem
 * @property {string[]} warnings
 * @property {FormPreview[]} forms
 * @property {string[]} remarks
 * @property {{name: string, title: string, options: Record<string, string>}[]} choices
 */

/**
 * @typedef {object} FormPreview
 * @property {string} title
 * @property {boolean} is_new
 * @property {Record<"variable" | "section" | "text" | "answer" | "condition" | "outcome", string>[]} questions
 */

/** The choices that change which columns a table has, or what they can hold. */
const CHANGE_COLUMNS = ["sheet", "txt", "answers", "nested", "suggestions"];

findAll("#import", HTMLFormElement).forEach(setUp);

/** @param {HTMLFormElement} form */
function setUp(form) {
  const chooser = find("#file", HTMLInputElement);
  const button = find("#preview button", HTMLButtonElement);
  let upload = form.dataset.upload;
  let lastAction = Promise.resolve();
  let changes = 0;
  let mustGuessColumns = false;
  let isLeaving = false;

  /**
   * A file chosen or a click made while a request is on its way must wait its turn, not be dropped.
   * @param {() => Promise<void>} action
   */
  function enqueue(action) {
    lastAction = lastAction.then(() => attempt(form, action));
  }

  /**
   * @param {Record<string, any>} options
   * @param {number} change Numbers the edit that asked for the preview, so that a stale one is dropped.
   */
  async function preview(options, change) {
    const found = await call("POST", `uploads/${upload}/preview/`, options);
    if (change !== changes) return;
    mustGuessColumns = false;
    show(form, found, options);
  }

  function takeFiles() {
    const files = [...(chooser.files ?? [])];
    if (!files.length) return;
    // Choosing the same file again, once mended, must count as a change.
    chooser.value = "";
    // The preview and the last import are both about earlier files.
    find("#preview").hidden = find("#last-import").hidden = true;
    const change = ++changes;
    enqueue(async () => {
      upload = await send(files, `projects/${form.dataset.project}/uploads/`);
      find("#choices").replaceChildren();
      await preview({}, change);
    });
  }

  /** @param {EventTarget | null} field */
  function takeCorrection(field) {
    mustGuessColumns ||= field instanceof HTMLSelectElement && CHANGE_COLUMNS.includes(field.name);
    const options = { ...valuesOf(form), ...(mustGuessColumns && { columns: {} }) };
    const change = ++changes;
    enqueue(() => preview(options, change));
  }

  async function start() {
    await call("POST", `uploads/${upload}/import/`, valuesOf(form));
    button.disabled = isLeaving = true;
    location.reload();
  }

  form.addEventListener("change", ({ target }) =>
    target === chooser ? takeFiles() : takeCorrection(target),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    // The page is about to reload, which would drop a file chosen from now on.
    chooser.disabled = true;
    lastAction = lastAction.then(async () => {
      if (!button.disabled) await attempt(form, start);
      chooser.disabled = isLeaving;
    });
  });
  chooser.addEventListener("drop", (event) => {
    if (![...(event.dataTransfer?.items ?? [])].some((item) => item.webkitGetAsEntry()?.isDirectory)) return;
    event.preventDefault();
    showProblem(form, "A folder cannot be sent as it is. Zip it, and drop the zip.");
  });

  if (upload) enqueue(() => preview(lastOptions(), 0));
  // Files may have been chosen before this script came.
  takeFiles();
}

/**
 * Several files go end to end, with a list of them, and the server packs them as a zip.
 * @param {File[]} files
 * @param {string} path
 * @returns {Promise<string>} the upload's id
 */
async function send(files, path) {
  const [first, ...others] = files;
  const name = others.length ? `${first.name} and ${count(others.length, "other file")}` : first.name;
  const body = new FormData();
  body.append("file", others.length ? new Blob(files) : first, name);
  if (others.length) {
    const members = { files: files.map(({ name, size }) => ({ name, size })) };
    body.append("members", new Blob([JSON.stringify(members)]));
  }
  find("#file-name").textContent = `Sending ${name}…`;
  try {
    return (await call("POST", path, body)).id;
  } finally {
    find("#file-name").textContent = name;
  }
}

/** An import that stopped to ask keeps the corrections and answers that it was given. */
function lastOptions() {
  const options = JSON.parse(find("#last-options").textContent ?? "");
  // These belong to the job, and are not options for reading.
  for (const name of ["unit", "upload"]) delete options[name];
  return options;
}

/**
 * @param {HTMLFormElement} form
 * @param {Preview} preview
 * @param {Record<string, any>} given The options that the preview was made with.
 */
function show(form, { format, header, columns, rows, problem, warnings, choices, forms, remarks }, given) {
  const answers = valuesOf(form);
  const fields = find("#columns", HTMLFieldSetElement);
  fields.hidden = fields.disabled = !Object.keys(columns).length;
  find("#format").textContent = format;
  find("#warnings").replaceChildren(...warnings.map((text) => element("p", { className: "notice" }, text)));
  // A question that has been answered stays, though it may no longer be asked.
  for (const { name, title, options } of choices.filter((choice) => !(choice.name in answers))) {
    const offered = Object.entries(options).map(([value, label]) => new Option(label, value));
    const field = offered.length
      ? element("select", { name }, new Option("Tell from the file", ""), ...offered)
      : element("input", { name, placeholder: "The file's name", autocomplete: "off" });
    field.dataset.blank = "null";
    field.value = given[name] ?? "";
    find("#choices").append(element("label", { className: "field wide" }, title, field));
  }
  find("#rows").replaceChildren(
    element("thead", {}, element("tr", {}, ...header.map((name) => element("th", {}, name)))),
    element(
      "tbody",
      {},
      ...rows.map((row) => element("tr", {}, ...row.map((cell) => element("td", {}, cell)))),
    ),
  );
  for (const select of findAll("#columns select", HTMLSelectElement)) {
    select.replaceChildren(new Option("–", ""), ...header.map((name) => new Option(name, name)));
    select.value = columns[select.dataset.field ?? ""] ?? "";
    select.disabled = !((select.dataset.field ?? "") in columns);
    select.parentElement?.toggleAttribute("hidden", select.disabled);
  }
  find("#first-rows").hidden = !header.length;
  showForms(forms, remarks);
  const hasNoLabels = !header.length || (!fields.hidden && !columns.text && !columns.label);
  for (const field of findAll("#question", HTMLElement)) field.hidden = hasNoLabels;
  find("#preview").hidden = false;
  find("#preview button", HTMLButtonElement).disabled = problem !== null;
  showProblem(form, problem);
}

/**
 * @param {FormPreview[]} forms
 * @param {string[]} remarks
 */
function showForms(forms, remarks) {
  find("#forms").replaceChildren(...forms.map((each) => formTable(each, forms.length === 1)));
  find("#remarks").hidden = !remarks.length;
  find("#remarks strong").textContent = `${count(remarks.length, "difference")} from the dictionary`;
  find("#remarks ul").replaceChildren(...remarks.map((text) => element("li", {}, text)));
}

/**
 * @param {FormPreview} form
 * @param {boolean} open
 */
function formTable({ title, is_new, questions }, open) {
  const headings = ["Variable", "Question", "Answer", "Asked if", ...(is_new ? [] : ["This import"])];
  const rows = questions.flatMap(({ variable, section, text, answer, condition, outcome }) => {
    const cells = [variable, text, answer, condition, outcome].slice(0, headings.length);
    const row = element("tr", {}, ...cells.map((cell) => element("td", {}, cell)));
    return section ? [element("tr", {}, element("th", { colSpan: headings.length }, section)), row] : [row];
  });
  const head = element("thead", {}, element("tr", {}, ...headings.map((name) => element("th", {}, name))));
  const summary = `${title}: ${count(questions.length, "question")}${is_new ? "" : ", for the existing form"}`;
  return element(
    "details",
    { open },
    element("summary", {}, summary),
    element(
      "div",
      { className: "scroll", tabIndex: 0 },
      element("table", {}, head, element("tbody", {}, ...rows)),
    ),
  );
}
