/** Edits the current question's answer. Every edit can be undone. */

/** @import {Offer} from "../reader/offers.js" */
/** @import {Place} from "../reader/types.js" */
/** @import {Underliner} from "../reader/underliner.js" */
/** @import {AnswerFields, Value} from "../widgets/types.js" */
/** @import {OpenRecord} from "./open-record.js" */
import { showAlert } from "../reader/frame.js";
import { overlapsAny } from "../reader/places.js";
import { isItem } from "../reader/suggestion.js";
import { NO_VALUE } from "./question-line.js";

export class AnswerEditor {
  /** The passage last quoted on this visit to the question. @type {Place | null} */
  quoted = null;
  #isTyping = false;
  #record;
  #line;
  #underliner;

  /**
   * @param {OpenRecord} record
   * @param {Underliner} underliner
   */
  constructor(record, underliner) {
    this.#record = record;
    this.#line = record.line;
    this.#underliner = underliner;
    this.label = record.line.question.text;
  }

  get isReadOnly() {
    return this.#record.isReadOnly;
  }

  entered() {
    return this.#line.entered;
  }

  /** @param {Value | null} value */
  set(value) {
    this.#change({ value });
  }

  /** @param {Value} value */
  setAndAdvance(value) {
    this.answer({ value });
  }

  /** @param {Partial<AnswerFields>} fields a value, or the reason why there is none; the next question follows */
  answer(fields) {
    if (this.#change(fields)) this.#record.advance();
  }

  leaveBlank() {
    this.#change({ missing: "blank" });
  }

  /** @param {number} position among the values that a quote may give, or else the reviewers' answers or the suggestions */
  take(position) {
    const [{ offered, suggested }, review] = [this.#record.card, this.#line.reviews[position]];
    if (offered.length) return position < offered.length && this.setAndAdvance(offered[position]);
    if (review) this.answer({ value: review.value, missing: review.missing, event_date: review.event_date });
    else if (!this.#line.reviews.length && suggested[position]) this.takeSuggested(suggested[position]);
  }

  /** @param {Offer} offer its passage is quoted, and the answer that it is for is given or ticked */
  takeSuggested({ candidate: { value, code }, passage }) {
    const [{ undoStack, chart, recordView }, { widget, entered }] = [this.#record, this.#line];
    if (this.isReadOnly) return;
    const [isTick, { depth }] = [isItem(value, widget), undoStack];
    // The quote of a number or date that is replaced would contradict the new one.
    const before = [...chart.outside, ...(chart.candidates ?? [])].filter(
      (each) => !widget.choices && each.value === entered.value && each.value !== value,
    );
    const replaced = this.#underliner.marks.underlinings.filter(
      overlapsAny(before.flatMap((each) => each.passages)),
    );
    if (passage && !widget.marksHaveCodes)
      this.quoted = this.#underliner.quote({ ...passage, supports: code || undefined }, replaced);
    else for (const old of replaced) this.#underliner.removeAt(old);
    if (value === null) this.#change({ missing: "not_documented" });
    else this.set(isTick ? [...new Set([...(entered.value ?? []), value])].sort() : value);
    undoStack.joinSince(depth);
    if (passage) recordView.goTo(passage);
    if (!isTick) this.#record.advance();
  }

  /** @param {string} text all that is typed in one go is undone together */
  type(text) {
    const parsed = text.trim() ? this.#line.widget.parse?.(text) : undefined;
    const fields = { ...NO_VALUE, value: parsed?.value ?? null, typed: parsed?.problem ? text : "" };
    if (this.#isTyping && !this.isReadOnly) this.#record.sheet.enter(this.#line, fields);
    else this.#isTyping = this.#change(fields, false);
  }

  /** @param {string} comment */
  comment(comment) {
    if (!this.isReadOnly) this.#record.sheet.enter(this.#line, { comment });
  }

  /** @param {number | undefined} index the note whose date becomes the answer */
  takeDate(index) {
    const date = this.#record.chart.notes[index ?? -1]?.date;
    const { value, problem } = this.#line.widget.parse?.(date ?? "") ?? {};
    if (value) this.setAndAdvance(value);
    else
      showAlert(date ? `That note is dated ${date}. ${problem}` : "That note has no date.", "bad transient");
    if (!value) this.#record.recordView.focus();
  }

  /** Quote the selection or the current passage. If that gives the value, the question is answered. */
  confirm() {
    const [{ selectionTool }, before] = [this.#record, this.#line.entered];
    const passage = selectionTool?.suggested;
    if (passage?.candidate) {
      const { isList } = this.#line.widget;
      this.takeSuggested({ candidate: passage.candidate, passage });
      return isList && this.#record.recordView.step(1, false);
    }
    if (selectionTool?.selected().length || !selectionTool?.confirm()) selectionTool?.underline();
    if (this.#line.entered !== before) this.#record.advance();
  }

  /** @param {Place[]} places just underlined; they fill in the value if they hold exactly one */
  fillFromQuotes(places) {
    const [{ chart, card }, { widget, entered }] = [this.#record, this.#line];
    if (!widget.find || (widget.isFreeText && entered.value !== null)) return;
    const values = widget.find(places.map((place) => chart.quote(place)).join(" "));
    this.quoted = places[0];
    if (values.length !== 1) return card.offer(values);
    const [value] = values;
    if (entered.value !== null && entered.value !== value) {
      // The quote of the value that is replaced would contradict the new one.
      const gave = (/** @type {Place} */ place) =>
        String(widget.find?.(chart.quote(place))) === String(entered.value);
      const isNew = overlapsAny(places);
      for (const old of this.#underliner.marks.underlinings)
        if (gave(old) && !isNew(old)) this.#underliner.removeAt(old);
      showAlert(
        `${widget.describe(value)} replaces ${widget.describe(entered.value)}. Undo brings it back.`,
        "caution transient",
      );
    }
    this.set(value);
  }

  /** Whether each code is accepted or rejected, in a question of codes. */
  get verdicts() {
    const { value, rejected_codes } = this.#line.entered;
    /** @type {string[]} */
    const accepted = value ?? [];
    return new Map([...rejected_codes, ...accepted].map((code) => [code, accepted.includes(code)]));
  }

  /**
   * Accept or reject a code. The code panel adds the undo step.
   * @param {string} code
   * @param {boolean | undefined} isAccepted
   */
  setVerdict(code, isAccepted) {
    const { verdicts } = this;
    if (isAccepted === undefined) verdicts.delete(code);
    else verdicts.set(code, isAccepted);
    const having = (/** @type {boolean} */ verdict) =>
      [...verdicts.keys()].filter((each) => verdicts.get(each) === verdict).sort();
    const accepted = having(true);
    const fields = { ...NO_VALUE, value: accepted.length ? accepted : null, rejected_codes: having(false) };
    this.#record.sheet.enter(this.#line, fields);
  }

  /** @param {Partial<AnswerFields>} fields */
  #change(fields, leavesField = true) {
    if (this.isReadOnly) return false;
    const [{ sheet, recordView, undoStack }, line] = [this.#record, this.#line];
    if (leavesField) recordView.focus();
    // A code cannot be both accepted and rejected.
    const rejected_codes = line.entered.rejected_codes.filter((code) => !fields.value?.includes(code));
    /** @type {Partial<AnswerFields>} */
    let other = { ...NO_VALUE, rejected_codes, ...fields };
    const swap = () => {
      const { comment } = line.entered;
      const entering = { ...other, comment };
      other = line.entered;
      sheet.enter(line, entering);
      this.#record.codes?.draw();
    };
    this.#isTyping = false;
    undoStack.perform({ apply: swap, revert: swap });
    return true;
  }
}
