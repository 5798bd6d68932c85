/** The weak labels page: a rule can be saved once its preview has been seen. */

/** @import {Excerpt} from "./excerpts.js" */
import { call } from "../api.js";
import { count, element, find, findAll } from "../dom.js";
import { attempt, valuesOf } from "../forms.js";
import { excerptList } from "./excerpts.js";

/**
 * @typedef {object} Estimate
 * @property {number} records
 * @property {number} sampled
 * @property {number} positives
 * @property {number} unlabelled
 * @property {number} expected_positives
 * @property {number} at_least
 * @property {number} at_most
 * @property {Excerpt[]} examples
 * @property {Excerpt[]} ignored
 * @property {string[]} common_codes
 */

findAll("#rule", HTMLFormElement).forEach(setUp);

/** @param {HTMLFormElement} form */
function setUp(form) {
  const save = find("#save", HTMLButtonElement);
  const output = find("#estimate");

  async function preview() {
    const rule = valuesOf(form);
    const estimate = await call("POST", form.dataset.preview ?? "", rule);
    if (JSON.stringify(rule) !== JSON.stringify(valuesOf(form))) return;
    output.replaceChildren(
      element(
        "p",
        { className: `notice ${isOneClass(estimate) ? "caution" : "good"}` },
        summary(estimate),
        rule.source === "codes" && codeHint(estimate),
      ),
      ...excerpts("Examples", estimate.examples),
      ...excerpts("Mentions that did not count", estimate.ignored),
    );
    save.disabled = false;
  }

  find("#try").onclick = () => form.reportValidity() && attempt(form, preview);
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.target instanceof HTMLButtonElement) return;
    event.preventDefault();
    find("#try").click();
  });
  form.addEventListener("input", () => {
    save.disabled = true;
    output.replaceChildren();
  });
}

/** @param {Estimate} estimate */
function summary(estimate) {
  const { records, sampled, unlabelled, expected_positives, at_least, at_most } = estimate;
  const unread = at_most - at_least;
  const found = unread
    ? `About ${count(expected_positives)} of ${count(records, "record")} would be positive. ` +
      `This is an estimate: ${count(at_least)} are known to be, and ${count(unread)} more were not checked.`
    : `${count(at_least)} of ${count(records, "record")} would be positive.`;
  const blank = unlabelled ? ` ${Math.ceil((100 * unlabelled) / sampled)}% would have no label.` : "";
  return found + blank + (isOneClass(estimate) ? " Training needs both positive and negative records." : "");
}

/** @param {Estimate} estimate */
function isOneClass({ records, sampled, unlabelled, expected_positives, at_least }) {
  return at_least === 0 || expected_positives + Math.round((records * unlabelled) / sampled) >= records;
}

/** @param {Estimate} estimate the cohort may be coded in another system than the pattern */
function codeHint({ positives, common_codes }) {
  if (positives) return "";
  return common_codes.length
    ? ` The commonest codes here are ${common_codes.join(", ")}.`
    : " None of these records has a billing code.";
}

/**
 * @param {string} title
 * @param {Excerpt[]} found
 */
function excerpts(title, found) {
  return found.length ? [element("h2", { className: "minor" }, title), excerptList(found)] : [];
}
