/** Building and finding elements. Strings only ever become text nodes. */

import { hasStatus } from "./api.js";

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  for (const child of children) if (child) made.append(child);
  return made;
}

/**
 * @template {Element} [Kind=HTMLElement]
 * @param {string} selector
 * @param {new () => Kind} [kind]
 * @param {ParentNode} [within]
 * @returns {Kind}
 */
export function find(selector, kind, within = document) {
  const found = within.querySelector(selector);
  if (!(found instanceof (kind ?? HTMLElement))) throw new Error(`The page has no ${selector}`);
  return /** @type {Kind} */ (found);
}

/**
 * @template {Element} Kind
 * @param {string} selector
 * @param {new () => Kind} kind
 * @param {ParentNode} [within]
 * @returns {Kind[]}
 */
export function findAll(selector, kind, within = document) {
  return /** @type {Kind[]} */ (
    [...within.querySelectorAll(selector)].filter((found) => found instanceof kind)
  );
}

/**
 * What went wrong and, after a sign-out, a way back in that leaves this page as it is.
 * @param {unknown} error
 * @returns {(Node | string)[]}
 */
export function explain(error) {
  const message = error instanceof Error ? error.message : String(error);
  if (!hasStatus(error, 401)) return [message];
  return [
    `${message} `,
    element("a", { href: "/sign-in/", target: "_blank" }, "Sign in in a new tab"),
    ", then go on here.",
  ];
}

const numbers = new Intl.NumberFormat("en");

/**
 * @param {number} number
 * @param {string} [noun] made plural where need be
 */
export function count(number, noun) {
  return numbers.format(number) + (noun ? ` ${noun}${number === 1 ? "" : "s"}` : "");
}

/**
 * Like `replaceChildren`, but those that stay are not taken out and laid out again.
 * @param {HTMLElement} parent
 * @param {Element[]} children
 */
export function arrange(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}
