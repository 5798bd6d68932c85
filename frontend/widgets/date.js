/** A date, of which the day or the month may be unknown. */

/** @import {AnswerType, Parsed, Widget} from "./types.js" */
import { element } from "../dom.js";
import { datesIn } from "./dates-in-text.js";
import { typedField } from "./typed-field.js";

const FIRST_YEAR = 1900;
const DAY_MILLISECONDS = 86_400_000;
const TYPED = /^(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?|(\d\d)(\d\d))?$/;

/**
 * @param {AnswerType} type
 * @returns {Widget}
 */
export function date({ options }) {
  const { partial = true, future = false } = options;
  const example = `2019-07-11${partial ? ", or only 2019-07 or 2019" : ""}`;

  /**
   * @param {string} text
   * @returns {Parsed}
   */
  function parse(text) {
    const parts = TYPED.exec(text.trim())?.slice(1).filter(Boolean) ?? [];
    const value = parts.map((part) => part.padStart(2, "0")).join("-");
    const first = new Date(value + "-01".repeat(3 - parts.length));
    // The 30th of February would be read as a day in March.
    if (!parts.length || !first.toJSON()?.startsWith(value))
      return { problem: `Write the date as ${example}.` };
    if (parts.length < 3 && !partial) return { problem: "The date needs its year, month and day." };
    if (Number(parts[0]) < FIRST_YEAR) return { problem: `The date is before ${FIRST_YEAR}.` };
    // It is tomorrow already in some time zones.
    const isAhead = first.getTime() - Date.now() > DAY_MILLISECONDS / 2 + 2 * 3_600_000;
    return isAhead && !future ? { problem: "The date is in the future." } : { value };
  }

  return {
    describe: String,
    raw: String,
    accepts: (value) => typeof value === "string" && parse(value).value === value,
    parse,
    find: (quote) => [...new Set(datesIn(quote).flatMap((each) => parse(each).value ?? []))],
    takesNoteDate: true,
    control: (field) =>
      typedField(field, element("input"), {
        format: String,
        hint: `As ${example}. Type it, or select it in the text.`,
      }),
  };
}
