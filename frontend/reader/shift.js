/** Working through a queue: opening a record, handing it in, and moving to the next. */

/** @import {Assignment, Handout} from "./types.js" */
import { call, hasStatus, idleSeconds } from "../api.js";
import { find, findAll } from "../dom.js";
import { Activity } from "./activity.js";
import { AnswerForm } from "./answer-form.js";
import { Chart } from "./chart.js";
import { CodePanel } from "./code-panel.js";
import { Desk } from "./desk.js";
import {
  IS_CODING,
  showAlert,
  showGuideline,
  showIdle,
  showLastAnswer,
  showQueue,
  showRecord,
  showSaveState,
} from "./frame.js";
import { GONE, Outbox } from "./outbox.js";
import { Pen } from "./pen.js";
import { Pointing } from "./pointing.js";
import { Underliner } from "./underliner.js";

// A key that comes this soon after a record appears, or after another such key, was not meant for it.
const UNSEEN_MILLISECONDS = 350;
const UPKEEP_MILLISECONDS = 20_000;
const AWAY_SECONDS = 600;

export class Shift {
  /** @type {{assignment: Assignment, desk: Desk, pen: Pen, underliner: Underliner, codes: CodePanel | null} | null} */
  open = null;
  isBusy = false;
  /** @type {Handout | undefined} */
  #handout;
  /** @type {"" | "sending" | "failed"} */
  #handingIn = "";
  #unheededAt = 0;
  #activity = new Activity();
  #form;
  #pointing;
  #outbox;
  #question;
  #task;

  /**
   * @param {string} question
   * @param {string} task
   * @param {string} owner
   */
  constructor(question, task, owner) {
    this.#question = question;
    this.#task = task;
    this.#pointing = new Pointing(task === "underline");
    this.#form = task === "underline" ? null : new AnswerForm();
    this.#form?.addEventListener("change", () => this.#showSaveState());
    this.#outbox = new Outbox(question, owner);
    this.#outbox.addEventListener("change", () => {
      this.#showSaveState();
      this.open?.desk.setMarks(this.open.underliner.marks);
    });
    this.#outbox.addEventListener("refused", (event) => {
      showAlert(`An underlining could not be saved. ${/** @type {CustomEvent} */ (event).detail}`);
    });
    addEventListener("beforeunload", (event) => {
      if (this.#outbox.unsaved || this.#handingIn || this.#form?.isUnsaved) event.preventDefault();
    });
    setInterval(() => this.#keepUp(), UPKEEP_MILLISECONDS);
  }

  /** Whether a key pressed now can be meant for the open record, and is not the rest of a typed word. */
  heedsKey() {
    const now = performance.now();
    if (this.isBusy || !this.open) return false;
    if (now - this.#unheededAt >= UNSEEN_MILLISECONDS) return true;
    this.#unheededAt = now;
    return false;
  }

  /** @param {string | null} assignment one to go back to, if any */
  begin(assignment) {
    // Changes left from before go first; if they cannot, the record still opens and shows them.
    return this.#move(() => (assignment ? call("GET", `assignments/${assignment}/`) : this.#next()));
  }

  /** @param {string} answer */
  answer(answer) {
    const objection = this.heedsKey() && this.#form?.objectionTo(answer);
    if (objection) return showAlert(objection);
    return this.#handIn("answer", ({ chart, review }) => {
      this.#form?.mark(answer);
      return {
        answer,
        ...this.#form?.fields,
        active_seconds: this.#activity.seconds,
        saw_full_text: this.open?.desk.sawFullText,
        note_count: chart.note_count,
        guideline_version: this.#handout?.guideline.version,
        replaces: review?.id ?? 0,
      };
    });
  }

  finish() {
    return this.#handIn("finish", ({ chart }) => ({ note_count: chart.note_count }));
  }

  putAside() {
    return this.open?.assignment.state === "finished"
      ? this.#move(() => this.#next())
      : this.#handIn("aside");
  }

  back() {
    const previous = this.#handout?.previous;
    if (previous) this.#move(() => call("GET", `assignments/${previous}/`));
  }

  /** @param {number | undefined} index a note's */
  takeDate(index) {
    const date = this.open?.assignment.chart.notes[index ?? -1]?.date ?? "";
    showAlert(date.length === 10 ? null : "This note has no full date. Type the event date instead.");
    if (date.length === 10) this.#form?.setDate(date);
    this.open?.desk.focus();
  }

  /**
   * @param {string} route
   * @param {(assignment: Assignment) => object} [body]
   */
  async #handIn(route, body) {
    if (!this.heedsKey() || !this.open) return;
    const { assignment } = this.open;
    this.#showSaveState("sending");
    await this.#move(async () => {
      try {
        const review = await call("POST", `assignments/${assignment.id}/${route}/`, body?.(assignment));
        if (review) Object.assign(assignment, { review, draft: null });
        showLastAnswer(review?.answer ?? "");
      } catch (error) {
        if (hasStatus(error, 409)) {
          await this.#catchUp(assignment);
          error.message += " The screen is now up to date: check it, and answer again.";
        }
        throw error;
      }
      this.#showSaveState("");
      return this.#next();
    });
  }

  /** @param {Assignment} assignment */
  async #catchUp(assignment) {
    /** @type {Handout} */
    const fresh = await call("GET", `assignments/${assignment.id}/`);
    showGuideline(fresh.guideline, undefined);
    this.#form?.merge((assignment.review = fresh.assignment?.review ?? null));
    this.open?.codes?.draw();
    this.#handout = fresh;
  }

  #showSaveState(handingIn = this.#handingIn) {
    const [outbox, form] = [this.#outbox, this.#form];
    this.#handingIn = handingIn;
    showSaveState({
      unsaved: outbox.unsaved + (form?.isUnsaved ? 1 : 0),
      failure: outbox.failure ?? form?.failure,
      handingIn,
      isDraft: form?.isDraft ?? false,
      isAnswered: form?.isAnswered ?? false,
    });
  }

  /** @returns {Promise<Handout>} */
  #next() {
    return call("POST", `questions/${this.#question}/next/`, { task: this.#task });
  }

  /**
   * Save, then leave. One move at a time: keys pressed meanwhile never reach a record not yet seen.
   * @param {() => Promise<Handout>} fetchHandout
   */
  async #move(fetchHandout) {
    if (this.isBusy) return;
    this.#setBusy(true);
    showLastAnswer("");
    try {
      let notice = null;
      const handout = await Promise.all([this.#outbox.flush(), this.#form?.flush()])
        .then(fetchHandout)
        .catch((error) => {
          if (!hasStatus(error, 404)) throw error;
          notice = GONE;
          return this.#next();
        });
      showAlert(notice);
      this.#show(handout);
    } catch (error) {
      showAlert(error);
      if (this.#handingIn) {
        find("#alert").prepend("Not saved. ");
        if (hasStatus(error, 0)) find("#alert").append(" Press the key again once it can.");
        this.#showSaveState("failed");
      }
    } finally {
      this.#setBusy(false);
    }
  }

  /** @param {boolean} isBusy */
  #setBusy(isBusy) {
    this.isBusy = isBusy;
    find("#reader").ariaBusy = String(isBusy);
    // What was typed now would belong to no record.
    for (const field of findAll("#actions input", HTMLInputElement)) field.readOnly = isBusy;
  }

  /** @param {Handout} handout */
  #show(handout) {
    const { assignment, previous, guideline, queue } = handout;
    showGuideline(guideline, this.#handout?.guideline);
    this.#handout = handout;
    this.open?.desk.close();
    this.#pointing.use((this.open = null));
    history.replaceState(null, "", assignment ? `?assignment=${assignment.id}` : location.pathname);
    showQueue(queue);
    this.#form?.open(assignment);
    this.#showSaveState("");
    for (const back of findAll("[data-do=back]", HTMLButtonElement)) back.disabled = !previous;
    if (!assignment) return showIdle(queue);
    if (assignment.task !== this.#task) return location.replace(`../${assignment.task}/${location.search}`);
    if (assignment.overruled)
      showAlert(
        "An adjudicator has settled this record. A new answer is kept, but changes no label.",
        "good",
      );

    const chart = new Chart(assignment.chart);
    this.#outbox.open(assignment.id, chart, assignment.chart);
    const underliner = new Underliner(chart, this.#outbox);
    showRecord(assignment.chart);
    const takeDate = this.#form && !IS_CODING ? this.takeDate.bind(this) : undefined;
    const options = { isPass: !this.#form, takeDate };
    const desk = new Desk(chart, underliner.marks, options);
    const pen = new Pen(chart, desk, underliner);
    const codes = IS_CODING
      ? new CodePanel(chart, desk, () => (pen.dismiss(), underliner.marks), this.#form)
      : null;
    this.open = { assignment, desk, pen, underliner, codes };
    this.#unheededAt = performance.now();
    this.#pointing.use(pen);
    this.#activity.restart();
  }

  /** Keep hold of the open record while someone is here, or look for one that has come free. */
  async #keepUp() {
    if (this.isBusy || idleSeconds() > AWAY_SECONDS) return;
    if (!this.open) return this.#move(() => this.#next());
    const { assignment } = this.open;
    if (assignment.state !== "open") return;
    // A lost connection is reported by whatever next has something to save.
    const { held } = await call("POST", `assignments/${assignment.id}/hold/`).catch(() => ({ held: true }));
    if (!held && assignment === this.open?.assignment) {
      showAlert("While you were away, someone else was given this record. Your work on it is still kept.");
    }
  }
}
