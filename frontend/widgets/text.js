/** Free text. */

/** @import {AnswerType, Widget} from "./types.js" */
import { element } from "../dom.js";
import { typedField } from "./typed-field.js";

const LONGEST = 10_000;

/**
 * @param {AnswerType} type
 * @returns {Widget}
 */
export function text({ options }) {
  return {
    describe: String,
    raw: String,
    accepts: (value) => typeof value === "string",
    parse: (typed) => ({ value: typed.trim() }),
    find: (quote) => (quote.length <= LONGEST ? [quote.replace(/\s+/g, " ")] : []),
    isFreeText: true,
    control: (field) =>
      typedField(field, options.long ? element("textarea", { rows: 3 }) : element("input"), {
        format: String,
        hint: "Type it, or select it in the text. Esc leaves the field.",
      }),
  };
}
