/** The passages to look at, best first, each listed once, and how many of them are highlighted. */

/** @import {Chart} from "./chart.js" */
/** @import {Place, TaggedPlace} from "./types.js" */
import { comparePlaces, overlapsAny } from "./places.js";

/**
 * The first appearance of a passage. `all` has the later ones too.
 * @typedef {TaggedPlace & {kind: "passage" | "reserve" | "hit", all: Place[]}} Finding
 */

const STEP = 3;
// A sentence this short may mean something else under another heading.
export const SHORT = 50;
// Beside suggestions, a note opens with this many characters of passages, or this share of a long one.
const [INITIAL_LENGTH, INITIAL_SHARE] = [500, 0.05];

export class Evidence {
  showsAllHits = false;
  /** @type {Finding[]} */
  #ranked;
  #amount;
  #chart;

  /** @param {Chart} chart */
  constructor(chart) {
    this.#chart = chart;
    const passages = this.#distinct(this.#highlights(), "passage");
    const isHighlighted = overlapsAny([...chart.passages, ...passages.flatMap(({ all }) => all)]);
    const hits = this.#distinct(
      chart.hits.filter((hit) => !passages.length || !isHighlighted(hit)),
      "hit",
    );
    // A model may miss what the admin's own keyword plainly finds.
    const affirmed = chart.code ? [] : hits.filter((hit) => !hit.context.length).slice(0, STEP);
    const first = passages.length ? [...passages, ...affirmed] : hits;
    const isFirst = overlapsAny(first.flatMap(({ all }) => all));
    const reserve = chart.reserve.filter((place) => !isFirst(place));
    const isReserved = overlapsAny(reserve);
    const initial = chart.suggested.length ? this.#initialFindings(first) : new Set(first);
    this.#ranked = [
      ...this.#affirmedFirst(first.filter((finding) => initial.has(finding))),
      ...first.filter((finding) => !initial.has(finding)),
      ...this.#distinct(reserve, "reserve"),
      ...hits.filter((hit) => !isFirst(hit) && !isReserved(hit)),
    ];
    this.#amount = initial.size;
  }

  get shown() {
    const shown = this.#ranked.slice(0, this.#amount);
    return this.showsAllHits ? [...shown, ...this.#hitsBeyond(shown)] : shown;
  }

  /** Keyword hits that the list leaves out, unless the person asks for them. */
  get furtherHits() {
    return this.#hitsBeyond(this.#ranked.slice(0, this.#amount));
  }

  get title() {
    const kinds = this.shown.map(({ kind }) => kind);
    if (!kinds.length || kinds.includes("passage")) return "Evidence";
    return kinds[0] === "hit" ? "Keyword hits" : "No highlights; the closest";
  }

  /** @param {1 | -1} direction */
  canChange(direction) {
    return direction > 0 ? this.#amount < this.#ranked.length : this.#amount > 1;
  }

  /** @param {1 | -1} direction */
  change(direction) {
    if (!this.canChange(direction)) return;
    const more = Math.max(this.#amount + STEP, Math.ceil(1.5 * this.#amount));
    const wanted = direction > 0 ? more : Math.max(1, Math.floor(this.#amount / 1.5));
    this.#amount = Math.min(wanted, this.#ranked.length);
  }

  /** A trained highlighter's plain statements, then the evidence for each answer, then the highlighter's others. */
  #highlights() {
    const { passages, suggested, code } = this.#chart;
    const own = passages.filter((passage) => passage.code === code);
    if (!suggested.length) return own;
    // A highlight that may not fit as the record opens must not replace the suggested sentence within it.
    const isLong = (/** @type {Place} */ { start, end }) => end - start > INITIAL_LENGTH;
    const plain = own.flatMap((passage) => {
      const same = suggested.find(overlapsAny([passage]));
      return same?.isAgainst || passage.context.length || isLong(passage)
        ? []
        : [{ ...same, ...passage, tags: same?.tags ?? [], context: same?.context ?? [] }];
    });
    const [isPlain, isSuggested] = [plain, suggested].map(overlapsAny);
    return [
      ...plain,
      ...suggested.filter((each) => each.isAgainst || !isPlain(each)),
      ...own.filter((passage) => isLong(passage) || (!isPlain(passage) && !isSuggested(passage))),
    ];
  }

  /**
   * The findings listed at first: each answer's best passage, and others while their note has room.
   * @param {Finding[]} findings
   */
  #initialFindings(findings) {
    const { notes, suggested } = this.#chart;
    const isBest = overlapsAny(suggested.filter((each) => each === each.candidate?.passages[0]));
    const initial = new Set(findings.filter(({ candidate, all }) => candidate && all.some(isBest)));
    const room = notes.map(({ text }) => Math.max(INITIAL_LENGTH, INITIAL_SHARE * text.length));
    for (const finding of new Set([...initial, ...findings])) {
      const { index, start, end } = this.#chart.sentencesAround(finding);
      if (end - start <= room[index]) initial.add(finding);
      if (initial.has(finding)) room[index] -= end - start;
    }
    return initial;
  }

  /**
   * A highlight that nothing else supports must not come before a plain statement of the finding.
   * @param {Finding[]} findings
   */
  #affirmedFirst(findings) {
    if (!this.#chart.candidates || findings[0]?.candidate) return findings;
    const plain = findings.find(
      (each) => !each.context.length && (each.candidate ? !each.isAgainst : each.kind === "hit"),
    );
    return plain ? [plain, ...findings.filter((each) => each !== plain)] : findings;
  }

  /** @param {Finding[]} listed */
  #hitsBeyond(listed) {
    const places = listed.flatMap(({ kind, all }) =>
      kind === "hit" ? all : all.map((place) => this.#chart.sentencesAround(place)),
    );
    const isListed = overlapsAny(places);
    const keys = new Set(listed.flatMap((each) => (each.kind === "hit" ? this.#keyOf(each) : [])));
    return this.#distinct(
      [...this.#chart.hits, ...this.#chart.ignoredHits].filter((hit) => !isListed(hit)),
      "hit",
    ).filter((hit) => !keys.has(this.#keyOf(hit)));
  }

  /**
   * @param {TaggedPlace[]} places
   * @param {Finding["kind"]} kind
   * @returns {Finding[]}
   */
  #distinct(places, kind) {
    const groups = Map.groupBy(places, (place) => this.#keyOf(place));
    return Array.from(groups.values(), (all) => ({ ...all.sort(comparePlaces)[0], kind, all }));
  }

  /**
   * Two places are the same passage only if their whole sentences and tags are, so an added "no" counts.
   * @param {TaggedPlace} place
   */
  #keyOf(place) {
    const own = this.#chart.sentencesAround(place);
    const whole = own.end - own.start < SHORT ? this.#chart.sentencesAround(place, 1) : own;
    return `${place.tags} ${this.#chart.quote(whole).replace(/\s{2,}|[^\S ]/g, " ")}`;
  }
}
