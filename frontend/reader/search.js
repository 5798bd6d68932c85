/** Searching the open record, folded text included. Nothing typed here leaves the page. */

/** @import {Chart} from "./chart.js" */
/** @import {Place} from "./types.js" */

export const MOST_FOUND = 2000;

/**
 * In reading order. Letter case and line breaks make no difference, nor how an accent is encoded.
 * @param {Chart} chart
 * @param {string} typed
 * @returns {Place[]}
 */
export function search(chart, typed) {
  const spellings = new Set(["NFC", "NFD"].map((form) => typed.trim().normalize(form)));
  const escaped = Array.from(spellings, (text) =>
    text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+"),
  );
  if (!escaped[0]) return [];
  const pattern = new RegExp(escaped.join("|"), "giu");
  /** @type {Place[]} */
  const found = [];
  for (const [index, { text }] of chart.notes.entries()) {
    for (const match of text.matchAll(pattern)) {
      if (found.push({ index, start: match.index, end: match.index + match[0].length }) === MOST_FOUND)
        return found;
    }
  }
  return found;
}
