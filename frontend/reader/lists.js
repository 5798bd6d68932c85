/** The lists beside the text: other people's answers, the evidence, and underlinings. */

/** @import {Chart} from "./chart.js" */
/** @import {Place, Review} from "./types.js" */
import { count, element } from "../dom.js";
import { inOrder } from "./places.js";

const FIRST_SHOWN = 40;
const QUOTE_LENGTH = 240;

export class PlaceList {
  element = element("section");
  #limit = FIRST_SHOWN;
  #chart;
  #onChoose;

  /**
   * @param {Chart} chart
   * @param {(place: Place) => void} onChoose
   */
  constructor(chart, onChoose) {
    this.#chart = chart;
    this.#onChoose = onChoose;
  }

  /**
   * @param {string} title
   * @param {(Place & {tags?: string[]})[]} places
   * @param {Place | null} current
   * @param {string} whenEmpty with none, an empty list is left out
   */
  show(title, places, current, whenEmpty) {
    const chosen = current ? places.findIndex((place) => !inOrder(place, current)) : -1;
    this.#limit = Math.max(this.#limit, chosen + 1);
    const more = () => {
      this.#limit += 5 * FIRST_SHOWN;
      this.show(title, places, current, whenEmpty);
    };
    const items = places.slice(0, this.#limit).map((place, i) => this.#item(place, i === chosen));
    const rest = places.length - items.length;
    this.element.hidden = !places.length && !whenEmpty;
    this.element.replaceChildren(
      element("h2", {}, places.length ? `${title} · ${count(places.length)}` : title),
      places.length ? element("ol", {}, ...items) : element("p", { className: "quiet" }, whenEmpty),
      rest
        ? element("p", {}, element("button", { className: "link", onclick: more }, `${count(rest)} more`))
        : "",
    );
  }

  /**
   * @param {Place & {tags?: string[]}} place
   * @param {boolean} isCurrent
   */
  #item(place, isCurrent) {
    const tags = (place.tags ?? []).map((tag) => element("span", { className: "tag" }, tag));
    const quote = this.#chart.quote({ ...place, end: Math.min(place.end, place.start + QUOTE_LENGTH) });
    const button = element(
      "button",
      { ariaCurrent: String(isCurrent), onclick: () => this.#onChoose(place) },
      element("span", { className: "source" }, this.#chart.title(place.index), ...tags),
      element("span", { className: "quote" }, quote),
    );
    return element("li", {}, button);
  }
}

/** @param {Review[]} answers */
export function answerList(answers) {
  const lines = answers.map(({ author, answer, event_date, comment }) =>
    element(
      "p",
      {},
      element("strong", {}, `${author}: ${answer}`),
      event_date && `, ${event_date}`,
      comment && `. ${comment}`,
    ),
  );
  return element("section", { hidden: !answers.length }, element("h2", {}, "Answers"), ...lines);
}
