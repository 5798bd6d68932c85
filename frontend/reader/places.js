/** Comparing and joining places. */

/** @import {Place, Stretch} from "./types.js" */

/**
 * @param {Place} a
 * @param {Place} b
 */
export function inOrder(a, b) {
  return a.index - b.index || a.start - b.start || a.end - b.end;
}

/**
 * @param {Place} a
 * @param {Place} b
 */
export function overlap(a, b) {
  return a.index === b.index && a.start < b.end && b.start < a.end;
}

/**
 * Sorted, with those at most `gap` apart joined.
 * @param {Stretch[]} stretches
 * @param {number} gap
 * @returns {Stretch[]}
 */
export function joined(stretches, gap) {
  /** @type {Stretch[]} */
  const result = [];
  for (const { start, end } of stretches.toSorted((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (last && start <= last.end + gap) last.end = Math.max(last.end, end);
    else result.push({ start, end });
  }
  return result;
}
