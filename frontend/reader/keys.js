/** One table of commands serves the keyboard, the buttons with `data-do`, and the list of keys. */

import { element, find } from "../dom.js";

/**
 * @typedef {object} Command
 * @property {string[]} keys the first is the one that is listed
 * @property {string} help
 * @property {() => unknown} run
 * @property {boolean} [repeats] whether holding the key does it again
 */

/** @param {Record<string, Command>} commands */
export function bind(commands) {
  const all = Object.values(commands);
  const byKey = new Map(all.flatMap((command) => command.keys.map((key) => [key, command])));

  document.addEventListener("keydown", (event) => {
    if (document.querySelector("dialog[open]") || event.isComposing) return;
    if (event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement) {
      if (event.key === "Escape" || event.key === "Enter") find("#text").focus();
      return;
    }
    const command = byKey.get(nameOf(event));
    if (!command) return;
    event.preventDefault();
    if (!event.repeat || command.repeats) command.run();
  });

  document.addEventListener("click", (event) => {
    const button = event.target instanceof Element ? event.target.closest("[data-do]") : null;
    if (button instanceof HTMLElement) commands[button.dataset.do ?? ""]?.run();
  });

  find("#keys").replaceChildren(
    ...all.map(({ keys, help }) =>
      element("div", {}, element("dt", {}, element("kbd", {}, keys[0])), element("dd", {}, help)),
    ),
  );
}

/**
 * Such as "J", "Shift+Z" or "?". Caps Lock changes nothing.
 * @param {KeyboardEvent} event
 */
function nameOf({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  const isSymbol = key.length === 1 && key.toLowerCase() === key.toUpperCase();
  const modifiers = [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", shiftKey && !isSymbol && "Shift"];
  return [...modifiers.filter(Boolean), key.length === 1 ? key.toUpperCase() : key.replace("Arrow", "")].join(
    "+",
  );
}
