/** Which suggested answers a question's card offers, and in what order. */

/** @import {Chart} from "../reader/chart.js" */
/** @import {Offer} from "../reader/offers.js" */
/** @import {Place, TaggedPlace} from "../reader/types.js" */
import { outsideOffers } from "../reader/offers.js";
import { overlap } from "../reader/places.js";

const MOST_SHOWN = 5;

/**
 * Imported suggestions, then the suggester's, each with its best passage.
 * A date that follows a quoted value is the one nearest that quote, whatever the model expected.
 * @param {Chart} chart
 * @param {Place | null} quoted
 * @returns {Offer[]}
 */
export function offersOf(chart, quoted) {
  const distance = (/** @type {Place} */ place) =>
    !quoted || overlap(place, quoted) ? 0 : place.index === quoted.index ? 1 : 2;
  const nearestFirst = (/** @type {TaggedPlace[]} */ places) =>
    places.toSorted((a, b) => distance(a) - distance(b));
  const own = (chart.candidates ?? [])
    .map((candidate) => ({ candidate, passage: nearestFirst(candidate.passages)[0] }))
    // A date in another note is that of another number.
    .filter(({ passage }) => quoted?.supports || distance(passage) < 2)
    .sort((a, b) => distance(a.passage) - distance(b.passage));
  return [...outsideOffers(chart), ...own.slice(0, MOST_SHOWN)];
}
