/** Working through a queue: opening a record, handing it in, and moving to the next. */

/** @import {Assignment, Handout} from "./types.js" */
import { ApiError, call } from "../api.js";
import { find, findAll } from "../dom.js";
import { Activity } from "./activity.js";
import {
  answerFields,
  fillAnswer,
  hasUnsentFields,
  markAnswer,
  mayLeave,
  mergeAnswer,
} from "./answer-form.js";
import { Chart } from "./chart.js";
import { Desk } from "./desk.js";
import { showAlert, showGuideline, showIdle, showQueue, showRecord, showSaveState } from "./frame.js";
import { Outbox } from "./outbox.js";
import { Pointing } from "./pointing.js";
import { Underliner } from "./underliner.js";

// A key that comes this soon after a record appears was meant for the one before.
const UNSEEN_MILLISECONDS = 350;
const UPKEEP_MILLISECONDS = 20_000;
const AWAY_SECONDS = 600;

export class Shift {
  /** @type {{assignment: Assignment, desk: Desk, underliner: Underliner, shownAt: number} | null} */
  open = null;
  /** @type {Handout | undefined} */
  #handout;
  /** @type {"" | "sending" | "failed"} */
  #handingIn = "";
  #busy = false;
  #activity = new Activity();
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
    this.pointing = new Pointing(task === "underline");
    this.#outbox = new Outbox(owner);
    this.#outbox.addEventListener("change", () => {
      this.#showSaveState();
      this.open?.desk.setUnderlinings(this.open.underliner.all());
    });
    this.#outbox.addEventListener("refused", (event) => {
      showAlert(`An underlining could not be saved. ${/** @type {CustomEvent} */ (event).detail.message}`);
    });
    find("#actions").addEventListener("input", () => this.#showSaveState());
    addEventListener("beforeunload", (event) => {
      if (this.#outbox.unsaved || this.#handingIn || hasUnsentFields()) event.preventDefault();
    });
    setInterval(() => this.#keepUp(), UPKEEP_MILLISECONDS);
  }

  /** @param {string | null} assignment one to go back to, if any */
  begin(assignment) {
    return this.#move(async () => {
      // Changes left from before go first; if they cannot, the record still opens and shows them.
      await this.#outbox.flush();
      return assignment ? call("GET", `assignments/${assignment}/`) : this.#next();
    });
  }

  /** @param {string} answer */
  answer(answer) {
    return this.#handIn("answer", ({ chart, review }) => {
      markAnswer(answer);
      return {
        answer,
        ...answerFields(),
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
    if (!mayLeave()) return;
    return this.open?.assignment.state === "finished"
      ? this.#move(() => this.#next())
      : this.#handIn("aside");
  }

  back() {
    const previous = this.#handout?.previous;
    if (previous && mayLeave()) this.#move(() => call("GET", `assignments/${previous}/`));
  }

  /**
   * @param {string} route
   * @param {(assignment: Assignment) => object} [body]
   */
  #handIn(route, body) {
    const { open } = this;
    if (!open || performance.now() - open.shownAt < UNSEEN_MILLISECONDS) return;
    return this.#move(async () => {
      const { assignment } = open;
      try {
        this.#showSaveState("sending");
        const content = body?.(assignment);
        await this.#outbox.flush();
        const review = await call("POST", `assignments/${assignment.id}/${route}/`, content);
        fillAnswer((assignment.review = review ?? assignment.review));
        this.#showSaveState("");
      } catch (error) {
        this.#showSaveState("failed");
        if (error instanceof Error) error.message = `Not saved. ${error.message}`;
        if (error instanceof ApiError && error.status === 409) {
          await this.#catchUp(assignment);
          error.message += " The screen is now up to date: check it, and answer again.";
        }
        throw error;
      }
      return this.#next();
    });
  }

  /** @param {Assignment} assignment */
  async #catchUp(assignment) {
    /** @type {Handout} */
    const fresh = await call("GET", `assignments/${assignment.id}/`);
    showGuideline(fresh.guideline, undefined);
    mergeAnswer((assignment.review = fresh.assignment?.review ?? null));
    this.#handout = fresh;
  }

  #showSaveState(handingIn = this.#handingIn) {
    this.#handingIn = handingIn;
    showSaveState(this.#outbox, handingIn || (hasUnsentFields() ? "typed" : ""));
  }

  /** @returns {Promise<Handout>} */
  #next() {
    return call("POST", `questions/${this.#question}/next/`, { task: this.#task });
  }

  /**
   * One move at a time: keys pressed meanwhile are dropped, never applied to a record not yet seen.
   * @param {() => Promise<Handout>} fetchHandout
   */
  async #move(fetchHandout) {
    if (this.#busy) return;
    this.#busy = true;
    find("#reader").ariaBusy = "true";
    try {
      const handout = await fetchHandout();
      showAlert(null);
      this.#show(handout);
    } catch (error) {
      showAlert(error);
    } finally {
      this.#busy = false;
      find("#reader").ariaBusy = "false";
    }
  }

  /** @param {Handout} handout */
  #show(handout) {
    const { assignment, previous, guideline, queue } = handout;
    showGuideline(guideline, this.#handout?.guideline);
    this.#handout = handout;
    this.pointing.dismiss();
    this.open = this.pointing.target = null;
    history.replaceState(null, "", assignment ? `?assignment=${assignment.id}` : location.pathname);
    showQueue(queue);
    fillAnswer(assignment?.review ?? null);
    this.#showSaveState("");
    for (const back of findAll("[data-do=back]", HTMLButtonElement)) back.disabled = !previous;
    if (!assignment) return showIdle(queue);
    if (assignment.task !== this.#task) return location.replace(`../${assignment.task}/${location.search}`);

    const chart = new Chart(assignment.chart);
    this.#outbox.open(assignment.id, chart, assignment.chart.underlinings);
    const underliner = new Underliner(chart, this.#outbox);
    showRecord(assignment.chart);
    const desk = new Desk(chart, assignment.chart, underliner.all(), this.#task === "underline");
    this.open = { assignment, desk, underliner, shownAt: performance.now() };
    this.pointing.target = this.open;
    if (assignment.overruled)
      showAlert(
        "An adjudicator has settled this record. A new answer is kept, but changes no label.",
        "good",
      );
    find("#text").focus({ preventScroll: true });
    this.#activity.restart();
  }

  /** Keep hold of the open record while someone is here, or look for one that has come free. */
  async #keepUp() {
    if (this.#busy || this.#activity.idleSeconds > AWAY_SECONDS) return;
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
