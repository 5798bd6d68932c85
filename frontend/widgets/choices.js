/** Yes or no, one choice, and several. */

/** @import {AnswerType, Choice, Widget} from "./types.js" */
import { optionList } from "./option-list.js";

/**
 * @param {AnswerType} type
 * @returns {Widget}
 */
export function yesNo({ exclusions = {} }) {
  const raw = (/** @type {boolean} */ value) => (value ? "1" : "0");
  const describe = (/** @type {boolean} */ value) => (value ? "Yes" : "No");
  return {
    choices: [true, false].map((value) => ({ code: raw(value), label: describe(value) })),
    describe,
    raw,
    accepts: (value) => typeof value === "boolean",
    control: (field) =>
      optionList(
        [true, false].map((value) => ({
          key: describe(value)[0],
          label: describe(value),
          excludes: Object.hasOwn(exclusions, raw(value)),
          isChosen: (entered) => entered === value,
          choose: () => field.setAndAdvance(value),
        })),
        field,
      ),
  };
}

/**
 * @param {AnswerType} type
 * @returns {Widget}
 */
export function oneChoice({ options, exclusions = {} }) {
  /** @type {Choice[]} */
  const choices = options.choices;
  return {
    choices,
    describe: (value) => choices.find(({ code }) => code === value)?.label ?? value,
    raw: (value) => value,
    accepts: (value) => choices.some(({ code }) => code === value),
    control: (field) =>
      optionList(
        offered(choices, [field.entered().value]).map(({ code, label }) => ({
          label,
          excludes: Object.hasOwn(exclusions, code),
          isChosen: (entered) => entered === code,
          choose: () => field.setAndAdvance(code),
        })),
        field,
      ),
  };
}

/**
 * An empty list says that none of them applies, so taking back the last tick leaves no answer.
 * @param {AnswerType} type
 * @returns {Widget}
 */
export function severalChoices({ options, exclusions = {} }) {
  /** @type {Choice[]} */
  const choices = options.choices;
  const labels = (/** @type {string[]} */ value) =>
    choices.filter(({ code }) => value.includes(code)).map(({ label }) => label);
  return {
    choices,
    isList: true,
    describe: (value) => labels(value).join("; ") || "None of these",
    raw: (value) => value,
    accepts: (value) => Array.isArray(value) && labels(value).length === value.length,
    control(field) {
      const toggle = (/** @type {string} */ code) => {
        const ticked = new Set(field.entered().value);
        if (!ticked.delete(code)) ticked.add(code);
        field.set(ticked.size ? [...ticked].sort() : null);
      };
      return optionList(
        [
          ...offered(choices, field.entered().value ?? []).map(({ code, label }) => ({
            label,
            excludes: Object.hasOwn(exclusions, code),
            isChosen: (/** @type {string[] | null} */ entered) => Boolean(entered?.includes(code)),
            choose: () => toggle(code),
          })),
          {
            key: "0",
            label: "None of these",
            isChosen: (entered) => entered?.length === 0,
            choose: () => field.setAndAdvance([]),
          },
        ],
        field,
        "Tick all that apply, then go on.",
      );
    },
  };
}

/**
 * A retired choice stays for the answer that holds it.
 * @param {Choice[]} choices
 * @param {string[]} held
 */
function offered(choices, held) {
  return choices.filter(({ code, retired }) => !retired || held.includes(code));
}
