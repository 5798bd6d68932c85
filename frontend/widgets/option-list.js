/** Buttons to choose from, each with a key. A long list is narrowed by typing. */

/** @import {Control, Field, Value} from "./types.js" */
import { count, element } from "../dom.js";

/**
 * @typedef {object} Option
 * @property {string} label
 * @property {string} [key] with none, it has the digit of its place in the list
 * @property {boolean} [excludes]
 * @property {(value: Value | null) => boolean} isChosen
 * @property {() => void} choose
 */

const DIGITS = 9;
const MOST_SHOWN = 40;

/**
 * @param {Option[]} options
 * @param {Field} field
 * @returns {Control}
 */
export function optionList(options, field, hint = "") {
  const list = element("div", { className: "options", role: "group", ariaLabel: field.label });
  const foot = element("p", { className: "hint" });
  const filter = element("input", {
    ariaLabel: "Find a choice",
    placeholder: "Find a choice (I)",
    autocomplete: "off",
  });
  const numbered = options.filter((option) => !option.key);
  /** @type {(Option & {button: HTMLElement})[]} */
  let shown = [];

  const matching = () =>
    numbered.filter(({ label }) => label.toLowerCase().includes(filter.value.trim().toLowerCase()));

  /** @type {Control["show"]} */
  function show({ value, missing }) {
    for (const { button, isChosen } of shown) button.ariaPressed = String(!missing && isChosen(value));
  }

  function draw() {
    const found = matching();
    const keyed = found
      .slice(0, MOST_SHOWN)
      .map((each, i) => ({ ...each, key: i < DIGITS ? `${i + 1}` : "" }));
    shown = [...keyed, ...options.filter((option) => option.key)].map((each) => ({
      ...each,
      button: buttonFor(each),
    }));
    list.replaceChildren(...shown.map(({ button }) => button));
    const more = found.length > MOST_SHOWN && `Type to find ${count(found.length - MOST_SHOWN)} more.`;
    foot.textContent = more || (numbered.length && !found.length ? "No choice has those letters." : hint);
    show(field.entered());
  }

  filter.oninput = draw;
  filter.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    // Enter takes the only match. Among several, it leaves the field so that a digit can.
    event.stopPropagation();
    event.preventDefault();
    filter.blur();
    if (matching().length === 1) matching()[0].choose();
  };
  draw();
  const input = numbered.length > DIGITS ? filter : undefined;
  return {
    element: element("div", {}, input, list, foot),
    input,
    show,
    actionOf: (key) => shown.find((option) => option.key === key)?.choose,
  };
}

/** @param {Option} option */
function buttonFor({ key, label, excludes, choose }) {
  return element(
    "button",
    { type: "button", onclick: choose },
    key && element("kbd", { ariaHidden: "true" }, key),
    label,
    excludes && element("small", {}, "excludes"),
  );
}
