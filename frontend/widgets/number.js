/** A number, with a unit and a range. */

/** @import {AnswerType, Parsed, Widget} from "./types.js" */
import { element } from "../dom.js";
import { typedField } from "./typed-field.js";

const LARGEST = 1e15;
const NUMBER = /^[-+]?(\d+([.,]\d*)?|[.,]\d+)$/;
const THOUSANDS = /^[-+]?[1-9]\d{0,2},\d{3}$/;
// A minus sign stands apart from what is before it, unlike the dash of "35-40".
const IN_TEXT = /(?:(?<=^|[\s(=:])[-−])?(?:\d+(?:[.,]\d+)*|(?<![\p{L}\d.])\.\d+)/gu;
const TO = /^\s*(?:[-–—/x×]|to|and|or)\s*$/i;
const plain = new Intl.NumberFormat("en", { useGrouping: false, maximumSignificantDigits: 21 });

/**
 * @param {AnswerType} type
 * @returns {Widget}
 */
export function number({ options }) {
  const { unit = "", minimum = null, maximum = null, whole = false } = options;
  const describe = (/** @type {number} */ value) =>
    `${plain.format(value)}${unit && unit !== "%" ? " " : ""}${unit}`;
  const spellings = unit === "%" ? ["%", "percent", "per cent"] : [unit.toLowerCase()];

  /** @param {number} value */
  function problemWith(value) {
    if (!(Math.abs(value) <= LARGEST)) return "The answer is a number.";
    if (whole && value % 1) return "The answer is a whole number.";
    if (minimum !== null && value < minimum) return `The answer is at least ${describe(minimum)}.`;
    return maximum !== null && value > maximum ? `The answer is at most ${describe(maximum)}.` : "";
  }

  /**
   * @param {string} text
   * @returns {Parsed}
   */
  function parse(text) {
    const typed = text.trim().toLowerCase().replace("−", "-");
    const digits = unit && typed.endsWith(spellings[0]) ? typed.slice(0, -spellings[0].length).trim() : typed;
    if (THOUSANDS.test(digits))
      return { problem: "The comma may mark thousands or decimals. Leave it out, or use a point." };
    const value = NUMBER.test(digits) ? Number(digits.replace(",", ".")) + 0 : NaN;
    const problem = problemWith(value);
    return problem ? { problem } : { value };
  }

  /** @param {string} after the text that follows a number */
  function beginsWithUnit(after) {
    const text = after.trimStart().toLowerCase();
    return spellings.some((each) => text.startsWith(each) && !/^[\p{L}/]/u.test(text.slice(each.length)));
  }

  /**
   * Where the question has a unit, a number counts with that unit or at the end of a few words.
   * Both ends of a range count, so that neither is taken for the answer unasked.
   * @param {string} quote
   */
  function find(quote) {
    const found = [...quote.matchAll(IN_TEXT)].map((match, i, all) => ({
      digits: match[0],
      after: quote.slice(match.index + match[0].length, all[i + 1]?.index),
    }));
    const isBare = found.length === 1 && quote.split(/\s+/).length <= 4 && !/[\p{L}%]/u.test(found[0].after);
    /** @type {(i: number) => boolean} */
    const hasUnit = (i) =>
      i < found.length &&
      (beginsWithUnit(found[i].after) ||
        ((TO.test(found[i].after) || !found[i].after.trim()) && hasUnit(i + 1)));
    const fitting = found.filter((_, i) => !unit || isBare || hasUnit(i));
    const values = [...new Set(fitting.map(({ digits }) => parse(digits).value))];
    // One number that does not fit makes the only other doubtful.
    return values.length === 2 && values.includes(undefined)
      ? []
      : values.filter((value) => value !== undefined);
  }

  const range = [
    minimum !== null && `from ${describe(minimum)}`,
    maximum !== null && `up to ${describe(maximum)}`,
  ];
  const wanted = [whole ? "A whole number" : "A number", ...range].filter(Boolean).join(" ");
  return {
    describe,
    raw: plain.format,
    accepts: (value) => typeof value === "number" && !problemWith(value),
    parse,
    find,
    control: (field) =>
      // A touch screen's keypad for numbers has no minus sign.
      typedField(
        field,
        element("input", { inputMode: minimum !== null && minimum >= 0 ? "decimal" : "text" }),
        {
          format: plain.format,
          hint: `${wanted}. Type it, or select it in the text.`,
          unit,
        },
      ),
  };
}
