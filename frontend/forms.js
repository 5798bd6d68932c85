/**
 * Forms that talk to the API, set up by attributes:
 *
 * - `data-api="POST /path"` sends the fields as JSON. `a.b` nests, and `a[]` gathers ticked boxes.
 * - `data-then="/projects/{id}/"` is where to go next. A `data-result` child shows the answer instead.
 *   With neither, the page reloads.
 * - An empty number is left out, and any empty field with `data-blank="null"` is sent as null.
 * - `data-confirm` asks first.
 * - A fieldset with `data-when="name=value|other"` counts only while one of those choices is made.
 * - A refusal of one field is shown in the element whose `data-cause` lists it, if there is one.
 */

import { ApiError, call } from "./api.js";
import { element, explain, find, findAll } from "./dom.js";

/** @type {Promise<unknown>} */
let lastTurn = Promise.resolve();

/**
 * A page's requests go one at a time, so that the server sees changes in the order that they were made.
 * @template Answer
 * @param {() => Promise<Answer>} request
 * @returns {Promise<Answer>}
 */
export function inTurn(request) {
  const turn = lastTurn.then(request);
  lastTurn = turn.catch(() => {});
  return turn;
}

/** @param {ParentNode} [within] */
export function setUpForms(within = document) {
  for (const form of findAll("form[data-api]", HTMLFormElement, within)) {
    showChosenFields(form);
    form.addEventListener("change", () => showChosenFields(form));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      // A template may wrap the question over lines.
      const question = form.dataset.confirm?.replace(/\s+/g, " ").trim();
      if (!question || confirm(question)) attempt(form, () => send(form));
    });
  }
}

/**
 * Do something for a form, one thing at a time, and show a failure inside it.
 * @param {HTMLFormElement} form
 * @param {() => Promise<void>} action
 */
export async function attempt(form, action) {
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  showProblem(form, null);
  try {
    await action();
  } catch (error) {
    showProblem(form, error);
  } finally {
    form.ariaBusy = null;
  }
}

/**
 * @param {HTMLFormElement} form
 * @param {unknown} problem null to clear
 */
export function showProblem(form, problem) {
  form.querySelector(":scope > [role=alert], [data-cause] > [role=alert]")?.remove();
  if (!problem) return;
  const notice = element("p", { className: "notice bad", role: "alert" }, ...explain(problem));
  const field = problem instanceof ApiError && problem.field;
  const cause = field && form.querySelector(`[data-cause~="${CSS.escape(field)}"]:not([hidden])`);
  if (cause) {
    cause.append(notice);
    findAll(":is(input, textarea):enabled", HTMLElement, cause)
      .find((each) => each.checkVisibility())
      ?.focus();
  } else form.append(notice);
  notice.scrollIntoView({ block: cause ? "center" : "nearest" });
}

/**
 * @param {HTMLFormElement} form
 * @returns {Record<string, any>}
 */
export function valuesOf(form) {
  /** @type {Record<string, any>} */
  const values = {};
  for (const field of /** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll("[name]:enabled"))) {
    if (
      (field.type === "radio" && !field.checked) ||
      (field.type === "number" && !field.value && !field.dataset.blank)
    )
      continue;
    const [name, inner] = field.name.replace("[]", "").split(".");
    const blank = field.dataset.blank === "null" ? null : "";
    const value = field.type === "checkbox" ? field.checked : field.value || blank;
    if (field.name.endsWith("[]")) values[name] = [...(values[name] ?? []), ...(value ? [field.value] : [])];
    else values[name] = inner ? { ...values[name], [inner]: value } : value;
  }
  return values;
}

/** @param {HTMLFormElement} form */
async function send(form) {
  const [method, path] = (form.dataset.api ?? "").split(" ");
  const values = valuesOf(form);
  const answer = await inTurn(() => call(method, path, values));
  const result = form.querySelector("[data-result]");
  if (result instanceof HTMLElement) return showResult(result, answer);
  // Leaving the page would drop changes that were made meanwhile.
  await lastTurn;
  if (form.dataset.then) location.assign(form.dataset.then.replace("{id}", answer?.id));
  else location.reload();
}

/**
 * @param {HTMLElement} result
 * @param {Record<string, string>} answer
 */
function showResult(result, answer) {
  const field = find("[data-field]", HTMLInputElement, result);
  const copy = find("[data-copy]", HTMLButtonElement, result);
  field.value = answer[field.dataset.field ?? ""];
  result.hidden = false;
  field.select();
  // The clipboard is offered only over HTTPS and on this machine.
  copy.hidden = !navigator.clipboard;
  copy.textContent = "Copy";
  copy.onclick = () => navigator.clipboard.writeText(field.value).then(() => (copy.textContent = "Copied"));
}

/** @param {HTMLFormElement} form */
export function showChosenFields(form) {
  for (const fields of findAll("fieldset[data-when]", HTMLFieldSetElement, form)) {
    const [name, values] = (fields.dataset.when ?? "").split("=");
    // Read again each time, since the choice may stand in a fieldset that has just been enabled.
    const chosen = new FormData(form).get(name);
    fields.hidden = fields.disabled = !values.split("|").some((value) => value === chosen);
  }
}
