/** The open record: what is unfolded, which passage is current, and the views that follow from that. */

/** @import {Chart} from "./chart.js" */
/** @import {ChartData, Place} from "./types.js" */
import { count, find } from "../dom.js";
import { Folding } from "./folding.js";
import { PlaceList, answerList } from "./lists.js";
import { inOrder } from "./places.js";
import { TextView } from "./text-view.js";

export class Desk {
  /** @type {Place | null} */
  current = null;
  /** @type {Place[]} */
  #underlinings;
  #chart;
  #evidence;
  #isFull;
  #folding;
  #lists;
  #underliningTask;

  /**
   * @param {Chart} chart
   * @param {ChartData} data
   * @param {Place[]} underlinings
   * @param {boolean} underliningTask a pass vouches for the whole record, so it opens in full
   */
  constructor(chart, data, underlinings, underliningTask) {
    this.#chart = chart;
    this.#underlinings = underlinings;
    this.#underliningTask = underliningTask;
    this.#evidence = chart.passages.length ? chart.passages : chart.hits;
    this.sawFullText = this.#isFull = underliningTask || !this.#evidence.length;
    this.#folding = this.#freshFolding();
    this.view = new TextView(find("#text"), chart, (places) => this.unfold(places));
    const list = () => new PlaceList(chart, (place) => this.goTo(place));
    this.#lists = { evidence: list(), underlinings: list() };
    const lists = [this.#lists.evidence.element, this.#lists.underlinings.element];
    find("#lists").replaceChildren(answerList(data.answers), ...(underliningTask ? lists.reverse() : lists));

    this.current = underliningTask ? null : (this.#evidence[0] ?? null);
    this.#refresh();
    this.view.draw(this.#folding);
    find("#text").scrollTop = find("#lists").scrollTop = 0;
    if (this.current) this.view.scrollTo(this.current);
  }

  /** @param {Place[]} underlinings */
  setUnderlinings(underlinings) {
    if (JSON.stringify(underlinings) === JSON.stringify(this.#underlinings)) return;
    const isCurrent = (/** @type {Place} */ place) => this.current && !inOrder(place, this.current);
    if (![...underlinings, ...this.#evidence].some(isCurrent)) this.current = null;
    this.#underlinings = underlinings;
    this.#refresh();
  }

  /** @param {Place} place */
  goTo(place) {
    this.current = place;
    if (!this.#folding.shows(place)) {
      this.#folding.showAround(place);
      this.view.draw(this.#folding);
    }
    this.#refresh();
    this.view.scrollTo(place);
    find("#lists").querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }

  /** @param {1 | -1} direction through the listed passages, round and round */
  step(direction) {
    const places = [...this.#evidence, ...this.#underlinings];
    const at = places.findIndex((place) => this.current && !inOrder(place, this.current));
    if (places.length) this.goTo(places[(Math.max(at + direction, -1) + places.length) % places.length]);
  }

  /** @param {Place[]} places */
  unfold(places) {
    const keep = this.view.firstInView();
    for (const place of places) this.#folding.show(place);
    this.view.redraw(this.#folding, keep && inOrder(keep, places[0]) < 0 ? keep : null);
    find("#text").focus({ preventScroll: true });
  }

  toggleFullText() {
    const keep = this.current && this.view.inView(this.current) ? this.current : this.view.firstInView();
    this.#isFull = !this.#isFull;
    this.sawFullText = true;
    this.#folding = this.#freshFolding();
    this.view.redraw(this.#folding, keep);
    this.#refresh();
  }

  #freshFolding() {
    const folding = new Folding(this.#chart.notes);
    if (this.#isFull) this.#chart.notes.forEach((_, index) => folding.showNote(index));
    else for (const place of [...this.#evidence, ...this.#underlinings]) folding.showAround(place);
    return folding;
  }

  #refresh() {
    const { passages, hits, notes } = this.#chart;
    const as = (/** @type {string} */ kind, /** @type {Place[]} */ places) =>
      places.map((p) => ({ ...p, kind }));
    this.view.setMarks([
      ...as("passage", passages),
      ...as("hit", hits),
      ...as("underlining", this.#underlinings),
      ...as("current", this.current ? [this.current] : []),
    ]);
    const nothing = notes.length
      ? "Nothing is highlighted, so the record is shown in full."
      : "No note is within this question's scope.";
    const title = passages.length || !hits.length ? "Evidence" : "Keyword hits";
    this.#lists.evidence.show(title, this.#evidence, this.current, this.#underliningTask ? "" : nothing);
    this.#lists.underlinings.show(
      "Underlined",
      this.#underlinings,
      this.current,
      this.#underliningTask ? "Nothing yet." : "",
    );
    find("[data-do=full]").ariaPressed = String(this.#isFull);
    find("#view-facts").textContent = this.#isFull
      ? `All of ${count(notes.length, "note")}`
      : "Only the evidence and its context are shown. The model can miss things.";
  }
}
