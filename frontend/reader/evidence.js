/** The passages to look at, best first, each listed once, and how many of them are highlighted. */

/** @import {Chart} from "./chart.js" */
/** @import {Place, Tagged} from "./types.js" */
import { inOrder, touching } from "./places.js";

/**
 * The first appearance of a passage. `all` has the later ones too.
 * @typedef {Tagged & {kind: "passage" | "reserve" | "hit", all: Place[]}} Finding
 */

const CLOSEST = 3;
// A sentence this short may mean something else under another heading.
const SHORT = 50;

export class Evidence {
  /** @type {Finding[]} */
  #ranked;
  #amount;
  #chart;

  /** @param {Chart} chart */
  constructor(chart) {
    this.#chart = chart;
    const passages = this.#distinct(
      chart.passages.filter(({ code }) => code === chart.code),
      "passage",
    );
    const [isHighlighted, isReserved, isHit] = [chart.passages, chart.reserve, chart.hits].map(touching);
    if (passages.length) {
      const hits = chart.hits.filter((hit) => !isHighlighted(hit) && !isReserved(hit));
      this.#ranked = [
        ...passages,
        ...this.#distinct(chart.reserve, "reserve"),
        ...this.#distinct(hits, "hit"),
      ];
      this.#amount = passages.length;
    } else {
      const hits = this.#distinct(chart.hits, "hit");
      this.#ranked = [
        ...hits,
        ...this.#distinct(
          chart.reserve.filter((place) => !isHit(place)),
          "reserve",
        ),
      ];
      this.#amount = Math.min(hits.length || CLOSEST, this.#ranked.length);
    }
  }

  get shown() {
    return this.#ranked.slice(0, this.#amount);
  }

  get title() {
    return { passage: "Evidence", hit: "Keyword hits", reserve: "No highlights; the closest" }[
      this.#ranked[0]?.kind ?? "passage"
    ];
  }

  /** @param {1 | -1} direction */
  canChange(direction) {
    return direction > 0 ? this.#amount < this.#ranked.length : this.#amount > 1;
  }

  /** @param {1 | -1} direction */
  change(direction) {
    const more = Math.max(this.#amount + CLOSEST, Math.ceil(1.5 * this.#amount));
    const wanted = direction > 0 ? more : Math.max(1, Math.floor(this.#amount / 1.5));
    this.#amount = Math.min(wanted, this.#ranked.length);
  }

  /**
   * Two places are the same passage only if their whole sentences and tags are, so an added "no" counts.
   * @param {Tagged[]} places
   * @param {Finding["kind"]} kind
   * @returns {Finding[]}
   */
  #distinct(places, kind) {
    const groups = Map.groupBy(places, (place) => {
      const own = this.#chart.sentencesAround(place);
      const whole = own.end - own.start < SHORT ? this.#chart.sentencesAround(place, 1) : own;
      return `${place.tags} ${this.#chart.quote(whole).replace(/\s{2,}|[^\S ]/g, " ")}`;
    });
    return Array.from(groups.values(), (all) => ({ ...all.sort(inOrder)[0], kind, all }));
  }
}
