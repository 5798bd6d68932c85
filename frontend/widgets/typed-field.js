/** A field for a value that is typed. The screen's shortcuts work until the first digit is typed. */

/** @import {Control, Field, Value} from "./types.js" */
import { element } from "../dom.js";

/**
 * @param {Field} field
 * @param {HTMLInputElement | HTMLTextAreaElement} input
 * @param {{format: (value: Value) => string, hint: string, unit?: string}} options
 * @returns {Control}
 */
export function typedField(field, input, { format, hint, unit }) {
  Object.assign(input, { ariaLabel: field.label, autocomplete: "off", maxLength: 10_000 });
  input.oninput = () => field.type(input.value);
  const begin = (/** @type {string} */ digit) => {
    input.focus();
    field.type((input.value = digit));
  };
  return {
    element: element(
      "div",
      {},
      element("p", { className: "typed" }, input, unit),
      element("p", { className: "hint" }, hint),
    ),
    input,
    show({ value, typed }) {
      if (document.activeElement !== input) input.value = value === null ? typed : format(value);
    },
    actionOf: (key) => (/^\d$/.test(key) ? () => begin(key) : undefined),
  };
}
