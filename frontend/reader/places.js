/** Comparing and joining places. */

/** @import {Place, Span} from "./types.js" */

/**
 * @param {Place} a
 * @param {Place} b
 */
export function comparePlaces(a, b) {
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
 * A place's index in a list. One passage may be listed for several answers, so identity is tried first.
 * @param {Place | null} place
 * @param {Place[]} places
 */
export function positionOf(place, places) {
  if (!place) return -1;
  return places.includes(place)
    ? places.indexOf(place)
    : places.findIndex((each) => !comparePlaces(each, place));
}

/**
 * Order marks by place and then by answer, since one passage may be underlined for several answers.
 * @param {Place} a
 * @param {Place} b
 */
export function compareMarks(a, b) {
  return comparePlaces(a, b) || (a.supports ?? "").localeCompare(b.supports ?? "");
}

/**
 * The places in order, without duplicates.
 * @param {Place[]} places
 */
export function distinct(places) {
  return places.toSorted(compareMarks).filter((place, i, sorted) => !i || compareMarks(sorted[i - 1], place));
}

/**
 * The spans in order, with those at most `gap` apart merged.
 * @param {Span[]} spans
 * @param {number} gap
 * @returns {Span[]}
 */
export function mergeSpans(spans, gap) {
  /** @type {Span[]} */
  const result = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (last && start <= last.end + gap) last.end = Math.max(last.end, end);
    else result.push({ start, end });
  }
  return result;
}

/**
 * The parts of a span that lie outside the holes.
 * @param {Span} span
 * @param {Span[]} holes in order
 */
export function subtractSpans({ start, end }, holes) {
  const left = [];
  for (const hole of holes.filter((each) => each.start < end && start < each.end)) {
    if (start < hole.start) left.push({ start, end: hole.start });
    start = Math.max(start, hole.end);
  }
  return start < end ? [...left, { start, end }] : left;
}

/**
 * A quick test of whether a place overlaps any of these.
 * @param {Place[]} places
 */
export function overlapsAny(places) {
  const byNote = Map.groupBy(places, (place) => place.index);
  return (/** @type {Place} */ place) =>
    byNote.get(place.index)?.some((other) => overlap(other, place)) ?? false;
}

/**
 * How many items at the front of a sorted list pass the test.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item, position: number) => boolean} test
 */
export function countWhile(items, test) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(items[middle], middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}
