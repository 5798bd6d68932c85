/** Word boundaries, in any script. */

/** @import {Span} from "./types.js" */

const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
const REACH = 80;

/**
 * The span without white space at its ends; null if nothing is left.
 * @param {string} text
 * @param {Span} span
 * @returns {Span | null}
 */
export function trimmed(text, { start, end }) {
  while (start < end && /\s/.test(text[start])) start++;
  while (start < end && /\s/.test(text[end - 1])) end--;
  return start < end ? { start, end } : null;
}

/**
 * The span trimmed, and widened to whole words.
 * @param {string} text
 * @param {Span} span
 * @returns {Span | null}
 */
export function snapToWords(text, span) {
  const inner = trimmed(text, span);
  return inner && { start: wordAt(text, inner.start).start, end: wordAt(text, inner.end - 1).end };
}

/**
 * The first word of a span or, going backwards, the last. Punctuation is passed over.
 * @param {string} text
 * @param {Span} span
 * @param {1 | -1} direction
 */
export function wordIn(text, { start, end }, direction) {
  for (let unit = direction > 0 ? start : end - 1; start <= unit && unit < end; unit += direction) {
    const at = wholeCharacter(text, unit);
    if (/^[\p{L}\p{N}\p{S}]/u.test(text.slice(at, at + 2))) return wordAt(text, at);
  }
  return null;
}

/**
 * The word, mark or run of spaces that holds the unit.
 * @param {string} text
 * @param {number} unit
 * @returns {Span}
 */
export function wordAt(text, unit) {
  // Segmenting only the neighbourhood keeps this quick in a huge note.
  const from = wholeCharacter(text, Math.max(0, unit - REACH));
  const found = segmenter
    .segment(text.slice(from, wholeCharacter(text, unit + REACH)))
    .containing(unit - from);
  const start = found ? from + found.index : unit;
  return { start, end: start + (found?.segment.length ?? 0) };
}

/**
 * The nearest position at or before `unit` that does not cut a character in two.
 * @param {string} text
 * @param {number} unit
 */
export function wholeCharacter(text, unit) {
  return /[\uDC00-\uDFFF]/.test(text.charAt(unit)) ? unit - 1 : unit;
}

/**
 * Runs of characters between white space: near enough for "340 words folded", and quick.
 * @param {string} text
 * @param {Span} span
 */
export function countWords(text, { start, end }) {
  let words = 0;
  for (let unit = start, inWord = false; unit < end; unit++) {
    const printed = text.charCodeAt(unit) > 32;
    if (printed && !inWord) words++;
    inWord = printed;
  }
  return words;
}
