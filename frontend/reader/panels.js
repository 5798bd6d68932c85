/** What is drawn around the text from the record view's state: lists, timeline, scroll map and tool bar. */

/** @import {Chart} from "./chart.js" */
/** @import {RecordView} from "./record-view.js" */
/** @import {Place, TaggedPlace} from "./types.js" */
import { arrange, count, element, find } from "../dom.js";
import { PlaceList, answerList } from "./lists.js";
import { distinct, comparePlaces, overlap, overlapsAny } from "./places.js";
import { ScrollMap } from "./scroll-map.js";
import { summarizeHits } from "./suggestion.js";
import { Timeline } from "./timeline.js";

const NOTHING_UNDERLINED = matchMedia("(pointer: coarse)").matches
  ? "Nothing yet."
  : "Nothing yet. Select a passage, or press → and then S.";

export class Panels {
  #recordView;
  #chart;
  #lists;
  #timeline;
  #map;
  /** @type {Map<number, Chart["verdicts"]>} */
  #othersMarks = new Map();

  /**
   * @param {RecordView} recordView
   * @param {Chart} chart
   */
  constructor(recordView, chart) {
    this.#recordView = recordView;
    this.#chart = chart;
    const list = () => new PlaceList(chart, this.#choose);
    this.#lists = { found: list(), evidence: list(), underlinings: list(), rejections: list() };
    this.#timeline = new Timeline(chart, (index) => recordView.openNote(index));
    this.#map = new ScrollMap(recordView.textView);
    this.showQuestion();
    this.#showTermLists();
    find("#text").onscroll = () => this.#timeline.setCurrent(recordView.placeInView()?.index);
  }

  #choose = (/** @type {Place} */ place) => (this.#recordView.goTo(place), this.#recordView.focus());

  showQuestion() {
    this.#othersMarks = Map.groupBy(this.#chart.verdicts, (mark) => mark.index);
    const { found, evidence, underlinings, rejections } = this.#lists;
    const order = this.#recordView.isUnderliningPass
      ? [found, underlinings, evidence]
      : [found, evidence, underlinings];
    const lists = [...order, rejections].map((each) => each.element);
    arrange(find("#lists"), [answerList(this.#chart, this.#choose), ...lists]);
    this.#map.drawOnceSettled();
    // Setting it has the page laid out, so it waits for the frame.
    requestAnimationFrame(() => (find("#lists").scrollTop = 0));
  }

  close() {
    this.#map.close();
  }

  showEvidence() {
    const [recordView, hits] = [this.#recordView, [...this.#chart.hits, ...this.#chart.ignoredHits]];
    const { shown } = recordView.evidence;
    const otherCodes = this.#chart.passages.filter(({ code }) => code !== this.#chart.code);
    const all = (/** @type {string} */ kind) =>
      shown.flatMap((finding) => (finding.kind === kind ? finding.all : []));
    const [passage, reserve] = [all("passage"), [...all("reserve"), ...otherCodes]];
    const against = shown.flatMap((finding) => (finding.isAgainst ? finding.all : []));
    recordView.textView.setMarks({ passage, reserve, against, hit: hits, quoted: this.#chart.quotes });
    const places = shown.flatMap((finding) => finding.all);
    this.#map.show({ evidence: places });
    this.#timeline.show(places, (index) => recordView.filters.keeps(index));
  }

  showMarks() {
    const { underlinings, rejections } = this.#recordView.marks;
    this.#recordView.textView.setMarks({ underlining: underlinings, rejected: rejections });
    this.#map.show({ underlinings });
  }

  showFound() {
    const { found } = this.#recordView;
    this.#recordView.textView.setMarks({ found });
    this.#map.show({ found });
    this.showLists();
    if (found.length) find("#lists").scrollTop = 0;
  }

  #showTermLists() {
    const lists = this.#chart.termLists;
    const byColour = Map.groupBy(lists, ({ colour }) => `term ${colour}`);
    for (const [kind, same] of byColour)
      this.#recordView.textView.setMarks({ [kind]: same.flatMap((list) => list.places) });
    find("#term-lists").hidden = !lists.length;
    find("#term-lists").replaceChildren(
      ...lists.map(({ name, colour, places }) =>
        element(
          "button",
          { type: "button", disabled: !places.length, onclick: () => this.#recordView.stepThrough(places) },
          element("span", { className: `term ${colour}` }, name),
          count(places.length),
        ),
      ),
    );
  }

  /** @param {Place | null} latest the underlining to bring into its list */
  showLists(latest = null) {
    const { current, found, search, listed, marks, evidence, isUnderliningPass, isInspection } =
      this.#recordView;
    const [isTouched, isRejected] = [marks.underlinings, marks.rejections].map(overlapsAny);
    // A quote for one answer does not confirm the same words as evidence for another.
    const isUnderlined = (/** @type {Place & Partial<TaggedPlace>} */ place) =>
      place.candidate?.code
        ? marks.underlinings.some(
            (mark) => overlap(mark, place) && [undefined, place.candidate?.code].includes(mark.supports),
          )
        : isTouched(place);
    const ownVerdictOn = (/** @type {Place} */ place) =>
      isUnderlined(place)
        ? [isUnderliningPass ? "underlined" : "confirmed"]
        : isRejected(place)
          ? ["rejected"]
          : [];
    const verdictsOn = (/** @type {Place} */ place) => [
      ...(isInspection ? [] : ownVerdictOn(place)),
      ...this.#othersVerdicts(place, overlap),
    ];
    const authorsOf = (/** @type {Place} */ mark) =>
      this.#othersVerdicts(mark, (a, b) => !comparePlaces(a, b));
    const whenEmpty = this.#whyNoEvidence();
    this.#lists.found.show("Found", found, { current, whenEmpty: search.remark });
    this.#lists.evidence.show(evidence.title, listed, { current, whenEmpty, verdictsOn });
    const underlinings = marks.underlinings.map((mark) => ({
      ...mark,
      tags: this.#chart.supportTags(mark.supports),
    }));
    this.#lists.underlinings.show("Underlined", underlinings, {
      current: latest ?? current,
      whenEmpty: isUnderliningPass ? NOTHING_UNDERLINED : "",
      verdictsOn: authorsOf,
    });
    // The evidence list tells of the rest. These were made after "Show more", or under another model.
    const isListed = overlapsAny(listed);
    const unlisted = this.#rejections().filter((place) => !isListed(place));
    this.#lists.rejections.show("Also rejected", unlisted, { current, verdictsOn });
    const position = current ? found.indexOf(current) + 1 : 0;
    const total = count(found.length) + (search.isCutShort ? "+" : "");
    const tally = search.hasFailed ? "Not searched" : position ? `${position} of ${total}` : `${total} found`;
    find("#found").textContent = found.length || search.remark ? tally : "";
  }

  /** All the rejections that the viewer may see, each place once. */
  #rejections() {
    const others = [...this.#othersMarks.values()]
      .flat()
      .filter((mark) => mark.verdict === "rejected" && this.#chart.isOfCode(mark));
    return distinct([...this.#recordView.marks.rejections, ...others]);
  }

  /**
   * @param {Place} place
   * @param {(mark: Place, place: Place) => boolean} bearsOn
   */
  #othersVerdicts(place, bearsOn) {
    const marks = this.#othersMarks.get(place.index) ?? [];
    const bearing = marks.filter((mark) => this.#chart.isOfCode(mark) && bearsOn(mark, place));
    return [...new Set(bearing.map(({ verdict, author }) => `${verdict} by ${author}`))];
  }

  #whyNoEvidence() {
    if (!this.#chart.notes.length) return "No note is within this question's scope.";
    if (this.#recordView.evidence.shown.length) return "None in the notes that the filters keep.";
    if (this.#recordView.isUnderliningPass) return "";
    if (this.#chart.isReadInFull)
      return "This record was chosen at random to be read in full, without highlights.";
    if (this.#chart.widget?.marksHaveCodes) return "";
    if (this.#chart.candidates)
      return "Nothing in this record was found that bears on the question. It is shown in full, and may say so in other words.";
    return this.#chart.hasKeywords && !this.#chart.ignoredHits.length
      ? "Nothing is highlighted, and none of this question's keywords was found. The record is shown in full."
      : "Nothing is highlighted for this question, so the record is shown in full.";
  }

  showCurrent() {
    const { current, textView } = this.#recordView;
    textView.setMarks({ current: current ? [current] : [] });
    this.showLists();
    if (current) this.#timeline.setCurrent(current.index);
  }

  showTools() {
    const { isFull, isByDate, showsRepeats, filters, evidence } = this.#recordView;
    const button = (/** @type {string} */ name) => find(`[data-do=${name}]`, HTMLButtonElement);
    button("full").ariaPressed = String(isFull);
    button("order").ariaPressed = String(isByDate);
    button("repeats").ariaPressed = String(showsRepeats);
    button("repeats").hidden = !isFull || !this.#chart.hasRepeats;
    button("filter").classList.toggle("primary", filters.leftOut > 0);
    button("more").disabled = !evidence.canChange(1);
    button("less").disabled = !evidence.canChange(-1);
    find("#evidence-tools").hidden = !evidence.shown.length && !evidence.canChange(1);
    for (const name of ["confirm", "reject", "rejectEverywhere", "order"])
      document
        .querySelector(`#evidence-tools [data-do=${name}]`)
        ?.toggleAttribute("hidden", !evidence.shown.length);
    const { furtherHits } = evidence;
    button("hits").hidden = !furtherHits.length;
    button("hits").ariaPressed = String(evidence.showsAllHits);
    find("#further-hits").textContent = furtherHits.length ? summarizeHits(furtherHits) : "";
    const conflicting = this.#chart.hasConflict ? (this.#chart.candidates ?? []).slice(0, 2) : [];
    find("#conflict").hidden = !conflicting.length;
    find("#conflict").textContent =
      `The evidence conflicts: ${conflicting.map(({ label }) => `“${label}”`).join(" and ")}.`;
    find("#view-facts").textContent = filters.leftOut
      ? `Filters leave out ${count(filters.leftOut, "note")}.`
      : isFull
        ? ""
        : "The rest is folded, and may hold more.";
  }
}
