/** A record with the form beside it: which question is current, and the evidence and marks that go with it. */

/** @import {ActivityTimer} from "../reader/activity-timer.js" */
/** @import {Chart} from "../reader/chart.js" */
/** @import {Outbox} from "../reader/outbox.js" */
/** @import {Place} from "../reader/types.js" */
/** @import {QuestionLine} from "./question-line.js" */
/** @import {AnswerSheet} from "./answer-sheet.js" */
import { find } from "../dom.js";
import { CodePanel } from "../reader/code-panel.js";
import { RecordView } from "../reader/record-view.js";
import { clearTransientAlert } from "../reader/frame.js";
import { SelectionTool } from "../reader/selection-tool.js";
import { PointerInput } from "../reader/pointer-input.js";
import { Underliner } from "../reader/underliner.js";
import { UndoStack } from "../reader/undo-stack.js";
import { AnswerEditor } from "./answer-editor.js";
import { refersTo } from "./conditions.js";
import { FormView } from "./form-view.js";
import { NoteList } from "./note-list.js";
import { QuestionCard } from "./question-card.js";

// A chart of a few screens is read quicker whole than folded anew for each question.
const SHORT_CHARACTERS = 8000;

const pointerInput = document.querySelector("#popover") && new PointerInput(true);

export class OpenRecord {
  /** Whether the person is past the last question, where the next step is to hand in. */
  isAtEnd = false;
  isReadOnly = false;
  /** The editor; null unless the current question can be answered. @type {AnswerEditor | null} */
  editor = null;
  /** @type {SelectionTool | undefined} */
  selectionTool;
  /** @type {CodePanel | null} */
  codes = null;
  undoStack = new UndoStack(() => {
    const [line, code] = [this.line, this.chart.code];
    return () => (this.goTo(line), this.codes?.select(code));
  });
  #closing = new AbortController();
  #frame = 0;
  #arrivedAt;
  #outbox;
  #activityTimer;
  #view;
  #notes;

  /**
   * @param {Chart} chart
   * @param {AnswerSheet} sheet
   * @param {object} options
   * @param {Pick<Outbox, "marks" | "post">} [options.outbox] with none, everyone's work is only looked at
   * @param {ActivityTimer} [options.activityTimer]
   * @param {QuestionLine} [options.first] by default, the first that is left to answer
   */
  constructor(chart, sheet, { outbox, activityTimer, first }) {
    this.chart = chart;
    this.sheet = sheet;
    this.#outbox = outbox;
    this.#activityTimer = activityTimer;
    this.#arrivedAt = activityTimer?.seconds ?? 0;
    this.#view = new FormView(sheet, !outbox, (line) => this.goTo(line));
    this.line = first ?? sheet.unanswered[0] ?? sheet.asked[0] ?? this.#view.shown[0] ?? sheet.lines[0];
    chart.setQuestion(this.line.data.evidence, this.line.widget);
    const run = (/** @type {number} */ index) => this.editor?.takeDate(index);
    this.recordView = new RecordView(chart, this.#marks(), {
      isInspection: !outbox,
      prefersFull: chart.notes.reduce((sum, { text }) => sum + text.length, 0) < SHORT_CHARACTERS,
      takeDate: outbox && { label: "Use this date", run },
    });
    this.#notes = new NoteList(chart, (index) => this.recordView.openNote(index));
    /** @type {QuestionCard} */
    this.card = this.#begin();
    const { signal } = this.#closing;
    sheet.addEventListener("change", () => this.#draw(), { signal });
    find("#text").addEventListener("scroll", () => this.#followReading(), { signal, passive: true });
    for (const type of ["keydown", "click"])
      document.addEventListener(type, () => this.#followReading(), { signal });
  }

  close() {
    this.recordView.close();
    pointerInput?.setTool(null);
    this.#closing.abort();
    cancelAnimationFrame(this.#frame);
  }

  /** @param {boolean} isReadOnly */
  setReadOnly(isReadOnly) {
    this.isReadOnly = isReadOnly;
    pointerInput?.setTool((!isReadOnly && this.selectionTool) || null);
    this.card.setReadOnly(isReadOnly);
  }

  showMarks() {
    this.recordView.setMarks(this.#marks());
  }

  /** @param {QuestionLine} line */
  goTo(line) {
    if (line === this.line && !this.isAtEnd) return this.recordView.focus();
    // The date wanted next is most often that of the value which was just quoted.
    const quoted = this.editor?.quoted ?? (this.line.widget.find && this.recordView.marks.underlinings[0]);
    const stay = (line.widget.takesNoteDate && line.isEmpty && !line.reviews.length && quoted) || null;
    const isAboutThat = refersTo(line.question.logic, this.line.question.variable);
    this.#leave();
    [this.line, this.isAtEnd] = [line, false];
    this.chart.setQuestion(line.data.evidence, line.widget);
    this.recordView.showQuestion(this.#marks(), stay);
    this.card = this.#begin(isAboutThat ? stay : null);
  }

  /** @param {1 | -1} direction to the next or the previous question that is shown */
  step(direction) {
    const { lines } = this.sheet;
    const from = lines.indexOf(this.line) + (this.isAtEnd ? 0.5 : 0);
    const beyond = this.#view.shown.filter((line) => (lines.indexOf(line) - from) * direction > 0);
    const next = beyond.at(direction > 0 ? 0 : -1);
    if (next) this.goTo(next);
    else if (direction > 0 && this.#outbox) this.#goToEnd();
  }

  /** Go to the next unanswered question, unless what is entered for this one is invalid. */
  advance() {
    const { line, sheet } = this;
    if (this.editor && line.problem) return this.card.showProblem();
    if (this.editor && line.asked && line.isOptional && line.isEmpty) this.editor.leaveBlank();
    const isLater = (/** @type {QuestionLine} */ each) =>
      sheet.lines.indexOf(each) > sheet.lines.indexOf(line);
    const next =
      sheet.unanswered.find(isLater) ?? sheet.unanswered.find((each) => each !== line && !each.isOptional);
    if (next) this.goTo(next);
    else this.#goToEnd();
  }

  /** Whether the answers can be handed in. If not, the question in the way becomes current. */
  complete() {
    const line = this.sheet.complete();
    this.#countTime();
    if (!line) return true;
    this.goTo(line);
    this.card.showProblem();
    return false;
  }

  /** The note whose date a key would take: the one selected in, quoted from, opened or read. */
  get noteInView() {
    const { current, textView } = this.recordView;
    const places = [this.selectionTool?.selected()[0], this.editor?.quoted, current];
    // A note that was opened by its heading is current with no text.
    const seen = places.find(
      (place) => place && textView.isNoteInView(place.index) && (!place.end || textView.inView(place)),
    );
    return seen ? seen.index : textView.noteInView();
  }

  #goToEnd() {
    this.#leave();
    this.isAtEnd = true;
    this.#view.show(null);
    this.recordView.focus();
  }

  #leave() {
    this.#countTime();
    this.selectionTool?.clearSelection();
    pointerInput?.setTool(null);
    [this.editor, this.selectionTool, this.codes] = [null, undefined, null];
    find("#code-list").hidden = true;
    find("#reader").classList.remove("answering", "dating");
    clearTransientAlert();
  }

  /**
   * @param {Place | null} quoted
   * @returns {QuestionCard}
   */
  #begin(quoted = null) {
    const { chart, recordView, line, undoStack } = this;
    const { assignment, editable } = line.data;
    if (this.#outbox && assignment && editable) {
      const onAdd = (/** @type {Place[]} */ places) => this.editor?.fillFromQuotes(places);
      const underliner = new Underliner(chart, this.#outbox, assignment, undoStack, onAdd);
      this.editor = new AnswerEditor(this, underliner);
      this.selectionTool = new SelectionTool(chart, recordView, underliner);
    }
    find("#code-list").hidden = !line.widget.marksHaveCodes;
    const marks = () => (this.selectionTool?.clearSelection(), this.#marks());
    this.codes = line.widget.marksHaveCodes
      ? new CodePanel(chart, recordView, marks, this.editor, undoStack)
      : null;
    find("#reader").classList.toggle("answering", this.editor !== null);
    find("#reader").classList.toggle("dating", Boolean(this.editor && line.widget.takesNoteDate));
    this.card = new QuestionCard(line, this.editor, chart, quoted);
    this.#view.show(line);
    this.setReadOnly(this.isReadOnly);
    recordView.focus();
    this.card.focusIfFreeText();
    this.#followReading();
    if (!this.#outbox) history.replaceState(null, "", `#${line.question.variable}`);
    return this.card;
  }

  #marks() {
    const { assignment, evidence } = this.line.data;
    return this.chart.marks(this.#outbox && assignment ? this.#outbox.marks(assignment) : evidence);
  }

  #countTime() {
    const now = this.#activityTimer?.seconds ?? 0;
    if (!this.isAtEnd) this.line.seconds += now - this.#arrivedAt;
    this.#arrivedAt = now;
  }

  #draw() {
    this.#view.show(this.isAtEnd ? null : this.line);
    this.card.draw();
  }

  #followReading() {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => {
      const index = this.noteInView;
      this.#notes.setCurrent(index);
      this.card.showNoteDate(this.chart.notes[index ?? -1]?.date ?? "");
    });
  }
}
