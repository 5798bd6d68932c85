/** The screen for one question: underlining a record, or answering it with a key. */

/** @import {Widget} from "../widgets/types.js" */
/** @import {StoredAnswer} from "./answer-sender.js" */
/** @import {Offer} from "./offers.js" */
/** @import {Assignment, Guideline, Handout} from "./types.js" */
import { find } from "../dom.js";
import { ActivityTimer } from "./activity-timer.js";
import { AnswerForm } from "./answer-form.js";
import { AnswerSender } from "./answer-sender.js";
import { Chart } from "./chart.js";
import { CodePanel } from "./code-panel.js";
import { RecordView } from "./record-view.js";
import { showAlert, showGuideline, showRecord } from "./frame.js";
import { NEW_GUIDELINE, OVERRULED } from "./notices.js";
import { OFFER_KEYS, offerButton, outsideOffers } from "./offers.js";
import { Outbox } from "./outbox.js";
import { SelectionTool } from "./selection-tool.js";
import { PointerInput } from "./pointer-input.js";
import { SaveManager } from "./save-manager.js";
import { Submission } from "./submission.js";
import { Underliner } from "./underliner.js";
import { UndoStack } from "./undo-stack.js";
import { WorkQueue } from "./work-queue.js";

export class QuestionScreen {
  /** @type {{assignment: Assignment, recordView: RecordView, selectionTool: SelectionTool, underliner: Underliner, codes: CodePanel | null, undoStack: UndoStack} | null} */
  open = null;
  /** The open record's suggestions from elsewhere. @type {Offer[]} */
  offers = [];
  /** @type {Guideline | undefined} */
  #guideline;
  #activityTimer = new ActivityTimer();
  #widget;
  #form;
  #pointerInput;
  #outbox;

  /**
   * @param {string} question
   * @param {Widget} widget
   * @param {string} task
   * @param {string} owner
   */
  constructor(question, widget, task, owner) {
    const path = `questions/${question}/`;
    this.#widget = widget;
    this.#pointerInput = new PointerInput(task === "underline");
    this.#form = task === "underline" ? null : new AnswerForm(widget);
    this.#outbox = new Outbox(path, [owner]);
    this.#outbox.addEventListener("change", () => this.open?.recordView.setMarks(this.open.underliner.marks));
    const submission = new Submission(`${owner}.${task}`, "assignments", new AnswerSender());
    const saveManager = new SaveManager(this.#outbox, submission, this.#form);
    this.queue = new WorkQueue({ path, unit: "assignment", task }, saveManager, this);
  }

  /** @param {string} answer */
  answer(answer) {
    if (!this.queue.acceptsKey() || !this.open || !this.#form) return;
    const objection = this.#form.problemWith(answer);
    if (objection) return showAlert(objection);
    this.#form.mark(answer);
    const body = {
      answer,
      ...this.#form.fields,
      active_seconds: this.#activityTimer.seconds,
      saw_full_text: this.open.recordView.sawFullText,
      note_count: this.open.assignment.chart.note_count,
      guideline_version: this.#guideline?.version,
    };
    return this.queue.handIn("answer", body, this.#wordsFor(answer));
  }

  /** @param {Offer | undefined} offer its passage is quoted, and its answer given */
  take(offer) {
    const answer = offer && answerOf(offer);
    if (!answer || !this.queue.acceptsKey() || !this.open) return;
    const { candidate, passage } = offer;
    if (passage && candidate.code) this.open.underliner.quote({ ...passage, supports: candidate.code }, []);
    return this.answer(answer);
  }

  finish() {
    return this.queue.handIn("finish", { note_count: this.open?.assignment.chart.note_count });
  }

  /** Confirming moves on to the next passage, but the date wanted just then is the confirmed one's. */
  takeDateOfPassage() {
    if (!this.open || !this.queue.isEditable) return;
    const [confirmed, reading] = [
      this.open.selectionTool.takeJustConfirmed(),
      this.open.recordView.placeInView(),
    ];
    const hasMovedOn = confirmed && confirmed.index !== reading?.index;
    if (this.#takeDate((confirmed ?? reading)?.index) && hasMovedOn)
      showAlert("That is the date of the passage you confirmed. Press D again for this note's.", "good");
  }

  /**
   * @param {Handout} handout
   * @param {StoredAnswer | null} unsent
   */
  show({ assignment, guideline, locked }, unsent) {
    const isNewGuideline = this.#guideline && this.#guideline.version !== guideline.version;
    this.open?.recordView.close();
    [this.open, this.offers] = [null, []];
    find("#outside").hidden = true;
    showGuideline((this.#guideline = guideline));
    this.#form?.open(assignment);
    if (unsent && !locked) this.#form?.restoreCodes(unsent);
    if (assignment) this.#openRecord(assignment);
    const advice = locked ? "" : " Check the fields below, and answer again.";
    const answerText = unsent && this.#wordsFor(unsent.answer);
    return {
      problems: answerText
        ? [`Your answer “${answerText}” to this record did not reach the server.${advice}`]
        : [],
      notices: [isNewGuideline ? NEW_GUIDELINE : "", !locked && assignment?.overruled ? OVERRULED : ""],
    };
  }

  /**
   * @param {Handout} fresh
   * @param {boolean} isConflict
   */
  refresh({ assignment, guideline }, isConflict) {
    if (!isConflict) return "";
    showGuideline((this.#guideline = guideline));
    if (this.open) this.#form?.merge((this.open.assignment.review = assignment?.review ?? null));
    this.open?.codes?.draw();
    return "The screen is now up to date: check it, and answer again.";
  }

  /**
   * @param {boolean} isReadOnly
   * @param {boolean} isLocked
   */
  setReadOnly(isReadOnly, isLocked) {
    this.#form?.setReadOnly(isReadOnly);
    this.#pointerInput.setTool(isLocked ? null : (this.open?.selectionTool ?? null));
  }

  onRefusal() {
    this.#form?.mark(this.open?.assignment.review?.answer);
  }

  /** @param {string} answer */
  #wordsFor(answer) {
    return this.#widget.labels?.[answer] ?? answer;
  }

  /** @param {number | undefined} index the note whose date becomes the event date */
  #takeDate(index) {
    if (!this.queue.isEditable) return false;
    const date = this.open?.assignment.chart.notes[index ?? -1]?.date ?? "";
    const isFull = date.length === 10;
    showAlert(isFull ? null : "That note has no full date. Type the event date instead.");
    if (isFull) this.#form?.setDate(date);
    this.open?.recordView.focus();
    return isFull;
  }

  /** @param {Assignment} assignment */
  #openRecord(assignment) {
    const [chart, undoStack] = [new Chart(assignment.chart), new UndoStack()];
    chart.setQuestion(assignment.chart, this.#widget);
    this.#outbox.open(chart, new Map([[assignment.id, assignment.chart]]));
    const underliner = new Underliner(chart, this.#outbox, assignment.id, undoStack);
    showRecord(assignment.chart);
    const run = (/** @type {number} */ index) => this.#takeDate(index);
    const takeDate = this.#form?.hasDate ? { label: "Use as event date", run } : undefined;
    const recordView = new RecordView(chart, underliner.marks, { isUnderliningPass: !this.#form, takeDate });
    const selectionTool = new SelectionTool(chart, recordView, underliner);
    const marks = () => (selectionTool.clearSelection(), underliner.marks);
    const codes = this.#widget.marksHaveCodes
      ? new CodePanel(chart, recordView, marks, this.#form, undoStack)
      : null;
    this.open = { assignment, recordView, selectionTool, underliner, codes, undoStack };
    this.#showOffers(chart);
    this.#activityTimer.restart();
  }

  /** @param {Chart} chart */
  #showOffers(chart) {
    this.offers = outsideOffers(chart);
    const buttons = this.offers.map((offer, i) =>
      answerOf(offer)
        ? offerButton(chart, offer, OFFER_KEYS[i], () => this.take(offer))
        : offerButton(chart, offer, undefined, null),
    );
    find("#outside div").replaceChildren(...buttons);
    find("#outside").hidden = !buttons.length;
  }
}

/**
 * An offer's answer: empty for "not documented", which has no key here, and "no" for a list of no codes.
 * @param {Offer} offer
 */
function answerOf({ candidate: { value } }) {
  return value === null ? "" : value === true ? "yes" : "no";
}
