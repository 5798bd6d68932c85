/** The lists beside the text: other people's answers, what a search found, the evidence, and underlinings. */

/** @import {Chart} from "./chart.js" */
/** @import {Place} from "./types.js" */
import { arrange, count, element } from "../dom.js";
import { describe } from "../widgets/index.js";
import { positionOf } from "./places.js";
import { wholeCharacter } from "./words.js";

/** @typedef {Place & {tags?: string[], all?: Place[]}} Entry */

const PAGE = 30;
const QUOTE_LENGTH = 200;
const LEAD = 45;

export class PlaceList {
  element = element("section");
  /** @type {Map<string, HTMLElement>} */
  #items = new Map();
  #heading = element("h2");
  #list = element("ol");
  #foot = element("p", { className: "row quiet" });
  #first = 0;
  #chart;
  #onChoose;

  /**
   * @param {Chart} chart
   * @param {(place: Place) => void} onChoose
   */
  constructor(chart, onChoose) {
    this.#chart = chart;
    this.#onChoose = onChoose;
    this.element.append(this.#heading, this.#list, this.#foot);
  }

  /**
   * @param {string} title
   * @param {Entry[]} entries
   * @param {object} options
   * @param {Place | null} options.current its page is the one shown
   * @param {string} [options.whenEmpty] with none, an empty list is left out
   * @param {(entry: Entry) => string[]} [options.verdictsOn]
   */
  show(title, entries, options) {
    const { current, whenEmpty = "", verdictsOn } = options;
    const chosen = positionOf(current, entries);
    if (chosen >= 0) this.#first = chosen - (chosen % PAGE);
    if (this.#first >= entries.length) this.#first = 0;
    const page = entries.slice(this.#first, this.#first + PAGE);
    const turn = (/** @type {string} */ label, /** @type {number} */ first) => {
      const onclick = () => {
        this.#first = first;
        this.show(title, entries, { ...options, current: null });
        this.element.scrollIntoView();
      };
      return entries[first] ? element("button", { className: "link", onclick }, label) : "";
    };
    this.#items = new Map(
      page.map((entry) => {
        const verdicts = verdictsOn?.(entry) ?? [];
        const key = `${entry.index} ${entry.start} ${entry.end} ${entry.tags} ${entry.all?.length} ${verdicts}`;
        return [key, this.#items.get(key) ?? this.#item(entry, verdicts)];
      }),
    );
    const items = [...this.#items.values()];
    items.forEach((item, i) => (item.ariaCurrent = this.#first + i === chosen ? "true" : null));
    arrange(this.#list, items);
    this.element.hidden = !entries.length && !whenEmpty;
    this.#heading.textContent = entries.length ? `${title} · ${count(entries.length)}` : title;
    this.#foot.replaceChildren(
      entries.length ? "" : whenEmpty,
      turn("Earlier", this.#first - PAGE),
      turn(`${count(entries.length - this.#first - PAGE)} more`, this.#first + PAGE),
    );
  }

  /**
   * @param {Entry} entry
   * @param {string[]} verdicts each begins with its verb
   */
  #item(entry, verdicts) {
    const last = entry.all?.at(-1);
    const again = last && last.index !== entry.index && this.#chart.notes[last.index].date;
    const times =
      entry.all && entry.all.length > 1 ? [`×${entry.all.length}${again ? ` to ${again}` : ""}`] : [];
    const layout = this.#chart.layout(entry.index);
    const original = layout.originalAt(entry.start);
    const tags = [...(entry.tags ?? []), original?.isOcr ? "OCR" : "", ...times].filter(Boolean);
    const isRejection = (/** @type {string} */ verdict) => verdict.startsWith("rejected");
    const button = element(
      "button",
      { tabIndex: -1, onclick: () => this.#onChoose(entry) },
      element(
        "span",
        { className: "source" },
        [this.#chart.title(entry.index), layout.sectionAt(entry.start)].filter(Boolean).join(" · "),
        ...tags.map((tag) => element("span", { className: "tag" }, tag)),
        ...verdicts.map((verdict) =>
          element("span", { className: `tag verdict${isRejection(verdict) ? " against" : ""}` }, verdict),
        ),
      ),
      element("span", { className: "quote" }, ...this.#quote(entry)),
    );
    return element(
      "li",
      { className: verdicts.length && verdicts.every(isRejection) ? "rejected" : "" },
      button,
      original?.number
        ? element("a", { href: original.url, target: "_blank", tabIndex: -1 }, `Page ${original.number}`)
        : "",
    );
  }

  /** @param {Place} place within its sentence, so that a "no" before it is seen */
  #quote(place) {
    const { text } = this.#chart.notes[place.index];
    const sentence = this.#chart.sentencesAround(place);
    const from = wholeCharacter(text, Math.max(sentence.start, place.start - LEAD));
    const to = wholeCharacter(text, Math.min(sentence.end, place.start + QUOTE_LENGTH));
    const [before, after] = [text.slice(from, place.start), text.slice(place.end, to)];
    const own = text.slice(place.start, Math.min(place.end, to));
    const core = own.length < LEAD && before + after ? element("b", {}, own) : own;
    return [from > sentence.start ? before.replace(/^\S*/, "…") : before, core, after];
  }
}

/**
 * @param {Chart} chart
 * @param {(place: Place) => void} onChoose
 */
export function answerList(chart, onChoose) {
  const parts = chart.answers.flatMap((answer) => {
    const { author, task, event_date, comment, underlinings } = answer;
    const answerText = chart.widget && describe(chart.widget, answer);
    const evidence = new PlaceList(chart, onChoose);
    const places = underlinings
      .filter((place) => chart.has(place))
      .map((place) => ({ ...chart.place(place), tags: chart.supportTags(place.code) }));
    evidence.show(`${author}'s evidence`, places, { current: null });
    const line = [
      element("strong", {}, `${author}${task === "adjudicate" ? " (adjudicator)" : ""}: ${answerText}`),
      event_date && `, ${event_date}`,
      comment && `. ${comment}`,
    ];
    return [element("p", {}, ...line), evidence.element];
  });
  return element(
    "section",
    { className: "answers", hidden: !parts.length },
    element("h2", {}, "Answers"),
    ...parts,
  );
}
