/** The open record's view state: what is unfolded, searched for and current. */

/** @import {Chart} from "./chart.js" */
/** @import {Actions} from "./note-view.js" */
/** @import {Marks, Place} from "./types.js" */
import { find } from "../dom.js";
import { Evidence } from "./evidence.js";
import { Filters } from "./filters.js";
import { Folding } from "./folding.js";
import { Panels } from "./panels.js";
import { distinct, comparePlaces, positionOf, overlapsAny } from "./places.js";
import { Search } from "./search.js";
import { TextView } from "./text-view.js";

export class RecordView {
  /** @type {Place | null} */
  current = null;
  showsRepeats = false;
  isByDate = false;
  sawFullText = false;
  #chart;
  #prefersFull;
  #folding;
  #panels;

  /**
   * @param {Chart} chart
   * @param {Marks} marks
   * @param {object} options
   * @param {boolean} [options.isUnderliningPass] an underlining pass vouches for the whole record, so it opens in full
   * @param {boolean} [options.isInspection] the marks are everyone's, and none is the viewer's own work here
   * @param {boolean} [options.prefersFull] whether it stays unfolded though there is evidence
   * @param {Actions["takeDate"]} [options.takeDate]
   */
  constructor(
    chart,
    marks,
    { isUnderliningPass = false, isInspection = false, prefersFull = isUnderliningPass, takeDate },
  ) {
    this.#chart = chart;
    this.#folding = new Folding(chart);
    this.marks = marks;
    this.isUnderliningPass = isUnderliningPass;
    this.isInspection = isInspection;
    this.evidence = new Evidence(chart);
    this.#prefersFull = prefersFull;
    this.isFull = prefersFull || !this.evidence.shown.length;
    this.filters = new Filters(chart, () => this.#refold());
    this.textView = new TextView(find("#text"), chart, {
      unfold: (place) => this.#unfold(place, () => this.#folding.show(place)),
      openNotes: (indices) =>
        this.#unfold({ index: indices[0], start: 0, end: 0 }, () =>
          indices.forEach((index) => this.#folding.showNote(index, this.showsRepeats)),
        ),
      goTo: (place) => (this.goTo(place), this.focus()),
      takeDate,
    });
    find("#find", HTMLInputElement).value = "";
    this.search = new Search(chart, () => this.#panels.showFound());
    this.#panels = new Panels(this, chart);
    this.current = isUnderliningPass ? null : (this.listed[0] ?? chart.quotes[0] ?? null);
    this.#refold(null);
    if (this.current) this.textView.scrollTo(this.current);
    this.focus();
  }

  close() {
    this.search.close();
    this.#panels.close();
  }

  focus() {
    // Focusing has the page laid out, even if the focus is there already.
    if (document.activeElement !== find("#text")) find("#text").focus({ preventScroll: true });
  }

  /** The evidence that the filters keep, each at its first appearance among their notes. */
  get listed() {
    const listed = this.evidence.shown.flatMap((finding) => {
      const first = finding.all.find((place) => this.filters.keeps(place.index));
      return first === finding.all[0] ? finding : first ? { ...finding, ...first } : [];
    });
    return this.isByDate ? listed.sort(comparePlaces) : listed;
  }

  /** The current passage if it is in view, or else the first text that is. */
  placeInView(current = this.current) {
    const isInView = current && this.textView.isNoteInView(current.index) && this.textView.inView(current);
    return isInView ? current : this.textView.firstInView();
  }

  /** @param {Marks} marks */
  setMarks(marks) {
    if (JSON.stringify(marks) === JSON.stringify(this.marks)) return;
    const known = new Set(
      this.marks.underlinings.map((place) => `${place.index} ${place.start} ${place.end}`),
    );
    const added = marks.underlinings.find(
      (place) => !known.has(`${place.index} ${place.start} ${place.end}`),
    );
    const wasUnderlining = this.#isAmong(this.marks.underlinings);
    this.marks = marks;
    if (wasUnderlining && !this.#isAmong([...marks.underlinings, ...this.listed, ...this.found]))
      this.setCurrent(null);
    this.#panels.showMarks();
    this.#panels.showLists(added);
  }

  /** @param {Marks} marks the marks for the newly selected code */
  showCode(marks) {
    this.evidence = new Evidence(this.#chart);
    this.marks = marks;
    // Keyword hits are the same for every code, so whoever is going through them stays where they are.
    const stays = this.listed[0]?.kind === "hit" && !marks.underlinings.length && this.#isAmong(this.listed);
    if (!stays) this.current = this.listed[0] ?? marks.underlinings[0] ?? null;
    this.#refold();
    if (this.current) this.textView.scrollTo(this.current);
  }

  /**
   * Show another question's evidence. If it has none, the text stays where it is.
   * @param {Marks} marks the marks for the new question
   * @param {Place | null} place to stay at, rather than go to the evidence
   */
  showQuestion(marks, place) {
    this.textView.defersNotes = true;
    const [before, wasFull] = [this.current, this.isFull];
    this.evidence = new Evidence(this.#chart);
    this.marks = marks;
    this.isFull = this.#prefersFull || !this.evidence.shown.length;
    this.current = place ?? marks.underlinings[0] ?? this.#chart.quotes[0] ?? this.listed[0] ?? null;
    const keep = this.current ? place : this.placeInView(before);
    this.#panels.showQuestion();
    this.#refold(keep);
    if (place) this.reveal(place);
    if (this.current) this.textView.scrollTo(this.current, !place && !(wasFull && this.isFull));
  }

  /** @param {Place | null} place becomes current, without scrolling */
  setCurrent(place) {
    this.current = place;
    this.#panels.showCurrent();
    find("#lists").querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }

  /** @param {Place} place */
  goTo(place) {
    this.reveal(place);
    this.setCurrent(place);
    this.textView.scrollTo(place);
  }

  /** @param {Place} place */
  reveal(place) {
    if (this.#folding.shows(place)) return;
    this.#folding.showAround(place);
    this.textView.draw(this.#folding, null);
  }

  /**
   * Step through the search results, or else the listed passages.
   * @param {1 | -1} direction
   * @param {boolean} wraps whether the first follows the last
   */
  step(direction, wraps = true) {
    const { listed, found, marks } = this;
    const isListed = overlapsAny(listed);
    const places = found.length
      ? found
      : [
          ...listed,
          ...distinct([...marks.underlinings, ...this.#chart.quotes]).filter((place) => !isListed(place)),
        ];
    const at = positionOf(this.current, places);
    const next = wraps ? places.at(Math.max(at + direction, -1) % places.length) : places[at + direction];
    if (next) this.goTo(next);
  }

  get found() {
    return this.search.found;
  }

  /** @param {Place[]} places a term list's hits, which are treated as search results */
  stepThrough(places) {
    const isAgain = places === this.found;
    find("#find", HTMLInputElement).value = "";
    if (!isAgain) this.search.show(places);
    this.step(1);
    this.focus();
  }

  /** Opens the page of the original file that is being read, in a new tab. */
  openOriginal() {
    const place = this.placeInView();
    const original = place && this.#chart.layout(place.index).originalAt(place.start);
    if (original) open(original.url, "_blank", "noopener");
  }

  unfoldGap() {
    this.textView.foldNearest(this.placeInView() === this.current ? this.current : null)?.click();
  }

  unfoldNote() {
    const place = this.placeInView();
    if (!place) return;
    this.#folding.showNote(place.index, true);
    this.textView.draw(this.#folding, place);
  }

  /** @param {number} index */
  openNote(index) {
    if (!this.#chart.notes[index]) return;
    this.#folding.showNote(index, this.showsRepeats);
    this.textView.draw(this.#folding, null);
    this.textView.scrollToNote(index);
    this.setCurrent({ index, start: 0, end: 0 });
    this.focus();
  }

  /** @param {1 | -1} direction */
  stepNote(direction) {
    // A note that was just opened may be too short, or too much copied, to have text at the top.
    const from = this.current?.end === 0 ? this.current : this.placeInView();
    let index = (from?.index ?? -1) + direction;
    while (this.filters.keeps(index) === false) index += direction;
    this.openNote(index);
  }

  toggleFullText() {
    this.#prefersFull = this.isFull = !this.isFull;
    this.#refold();
  }

  /** The earliest passage is often the one that dates the event. */
  toggleOrder() {
    this.isByDate = !this.isByDate;
    this.#panels.showTools();
    if (this.listed.length) this.goTo(this.listed[0]);
  }

  toggleRepeats() {
    this.showsRepeats = !this.showsRepeats;
    this.isFull ||= this.showsRepeats;
    this.#refold();
  }

  toggleHits() {
    const [first] = this.evidence.furtherHits;
    this.evidence.showsAllHits = Boolean(first) && !this.evidence.showsAllHits;
    const next = this.evidence.showsAllHits ? first : this.#isAmong(this.listed) ? null : this.listed[0];
    this.#refold();
    if (first && next) this.goTo(next);
  }

  /** @param {1 | -1} direction */
  changeAmount(direction) {
    const before = this.listed.length;
    this.evidence.change(direction);
    const next = this.listed[before] ?? (this.#isAmong(this.listed) ? null : this.listed.at(-1));
    this.#refold();
    if (next) this.goTo(next);
  }

  /** @param {Place[]} places */
  #isAmong(places) {
    return places.some((place) => this.current && !comparePlaces(place, this.current));
  }

  /**
   * @param {Place} from where the text will appear
   * @param {() => void} show
   */
  #unfold(from, show) {
    const keep = this.placeInView();
    show();
    this.textView.draw(
      this.#folding,
      keep && (keep === this.current || comparePlaces(keep, from) < 0) ? keep : null,
    );
    this.focus();
  }

  /** @param {Place | null} keep */
  #refold(keep = this.placeInView()) {
    const folding = (this.#folding = new Folding(this.#chart));
    const { underlinings, rejections } = this.marks;
    const marked = [...underlinings, ...rejections, ...this.#chart.quotes].filter((place) =>
      this.filters.keeps(place.index),
    );
    for (const place of [...this.listed, ...marked]) {
      if (this.isFull) folding.show(this.#chart.sentencesAround(place));
      else folding.showAround(place);
    }
    for (const index of this.isFull ? this.#chart.notes.keys() : [])
      if (this.filters.keeps(index)) folding.showNote(index, this.showsRepeats);
    this.sawFullText ||= this.isFull && !this.filters.leftOut;
    this.textView.draw(folding, keep, () => {
      this.#panels.showMarks();
      this.#panels.showEvidence();
      this.#panels.showCurrent();
      this.#panels.showTools();
    });
  }
}
