/** The marking commands, and what each acts on: a selection, the cursor, or the current passage. */

/** @import {Chart} from "./chart.js" */
/** @import {RecordView} from "./record-view.js" */
/** @import {Place} from "./types.js" */
/** @import {Underliner} from "./underliner.js" */
import { Cursor } from "./cursor.js";
import { showAlert } from "./frame.js";
import { comparePlaces, positionOf, overlapsAny } from "./places.js";
import { wordIn } from "./words.js";

export class SelectionTool {
  /** The underlining that was clicked or last made. @type {Place | null} */
  #activated = null;
  /** The passage that was current when that underlining was activated. @type {Place | null} */
  #currentWhenActivated = null;
  /** The passage last confirmed, and what became current then. @type {{passage: Place, next: Place | null} | null} */
  #confirmed = null;
  #chart;
  #underliner;

  /**
   * @param {Chart} chart
   * @param {RecordView} recordView
   * @param {Underliner} underliner
   */
  constructor(chart, recordView, underliner) {
    this.#chart = chart;
    this.#underliner = underliner;
    this.recordView = recordView;
    this.cursor = new Cursor(chart, recordView);
  }

  /** The places selected with the mouse, or else with the cursor. */
  selected() {
    const selection = getSelection();
    if (!selection || selection.isCollapsed) return this.cursor.place ? [this.cursor.place] : [];
    return this.recordView.textView
      .placesIn(selection.getRangeAt(0))
      .filter((place) => place.start < place.end);
  }

  /** The underlining that removing and resizing act on. */
  activeUnderlining() {
    const activated = this.#currentWhenActivated === this.recordView.current ? this.#activated : null;
    const near = [...this.selected(), activated, this.recordView.current].find(Boolean);
    return near && this.recordView.marks.underlinings.find(overlapsAny([near]));
  }

  /** @param {Place | null} place */
  activate(place) {
    [this.#activated, this.#currentWhenActivated, this.#confirmed] = [place, this.recordView.current, null];
  }

  clearSelection() {
    this.#confirmed = null;
    getSelection()?.removeAllRanges();
    this.cursor.set(null);
  }

  underline() {
    this.#add(this.#target());
  }

  underlineSentence() {
    this.#add(this.#target().map((place) => this.#chart.sentencesAround(place)));
  }

  /** Remove the selected words from their underlining, or else the whole active underlining. */
  remove() {
    const [selected, active] = [this.selected(), this.activeUnderlining()];
    getSelection()?.removeAllRanges();
    if (selected.length) this.#underliner.erase(selected);
    else if (active) this.#underliner.removeAt(active);
  }

  /**
   * Move one end of an underlining by a word.
   * @param {"start" | "end"} side
   * @param {1 | -1} direction
   */
  resize(side, direction) {
    const active = this.activeUnderlining();
    if (!active) return;
    const { text } = this.#chart.notes[active.index];
    const ahead = (/** @type {number} */ unit) =>
      wordIn(text, direction > 0 ? { start: unit, end: text.length } : { start: 0, end: unit }, direction);
    let word = ahead(active[side]);
    // Going inwards, the word at this end is the one to drop.
    if (word && (side === "start") === direction > 0) word = ahead(direction > 0 ? word.end : word.start);
    const moved = word && { ...active, [side]: word[side] };
    if (!moved || moved.start >= moved.end) return;
    this.clearSelection();
    this.recordView.reveal(moved);
    this.activate(this.#underliner.add([moved], [active])[0]);
  }

  /** Make the current passage one's own underlining and go on. False if there is no such passage. */
  confirm() {
    const passage = this.#passage();
    if (!passage) return false;
    this.#underliner.add([passage]);
    this.recordView.step(1, false);
    this.#confirmed = { passage, next: this.recordView.current };
    return true;
  }

  /** The passage last confirmed, unless the person has moved or undone that since. It is given once. */
  takeJustConfirmed() {
    const [confirmed, { recordView }] = [this.#confirmed, this];
    this.#confirmed = null;
    const stands = confirmed && recordView.marks.underlinings.some(overlapsAny([confirmed.passage]));
    return stands && confirmed.next === recordView.placeInView() ? confirmed.passage : null;
  }

  reject() {
    const passage = this.#passage();
    if (passage && this.#underliner.toggleRejection(passage)) this.recordView.step(1, false);
  }

  rejectEverywhere() {
    const passage = this.#passage();
    if (passage)
      this.#underliner.rejectEverywhere(passage).catch((error) => showAlert(error, "bad transient"));
  }

  get hasChoices() {
    return Boolean(this.#chart.widget?.choices);
  }

  /** Say that the underlining supports the next of the question's answers, or after the last, none in particular. */
  cycleSupportedChoice() {
    const choices = this.#chart.widget?.choices?.filter(({ retired }) => !retired) ?? [];
    const active = this.activeUnderlining() ?? this.#passage();
    if (!active || !choices.length) return;
    const next = choices[choices.findIndex(({ code }) => code === active.supports) + 1];
    const replaced = this.activeUnderlining() ? [active] : [];
    this.activate(this.#underliner.quote({ ...active, supports: next?.code }, replaced));
    showAlert(
      next ? `The underlining supports “${next.label}”.` : "The underlining names no answer.",
      "good transient",
    );
  }

  /** The suggested passage that is current, unless something is selected. */
  get suggested() {
    const { current, listed } = this.recordView;
    const finding = listed[positionOf(current, listed)];
    return finding?.candidate && !this.selected().length ? finding : null;
  }

  /** The current passage. A keyword hit or a search result is widened to its sentence. */
  #passage() {
    const { current, listed, found } = this.recordView;
    const isCurrent = (/** @type {Place} */ place) => current && !comparePlaces(place, current);
    const finding = listed.find(isCurrent);
    if (finding && finding.kind !== "hit") return finding;
    const word = finding ?? found.find(isCurrent);
    return word && this.#chart.sentencesAround(word);
  }

  #target() {
    const [selected, { current }] = [this.selected(), this.recordView];
    const fallback =
      this.activeUnderlining() ?? (current?.end && this.recordView.textView.inView(current) ? current : null);
    return selected.length || !fallback ? selected : [fallback];
  }

  /** @param {Place[]} places */
  #add(places) {
    getSelection()?.removeAllRanges();
    if (places.length) this.activate(this.#underliner.add(places).at(-1) ?? null);
  }
}
