/** Reviewing or adjudicating a form: each record of the queue in turn, and what is saved of it. */

/** @import {QuestionLine} from "./question-line.js" */
/** @import {FormHandout, Reading} from "./types.js" */
import { call } from "../api.js";
import { ActivityTimer } from "../reader/activity-timer.js";
import { Chart } from "../reader/chart.js";
import { showRecord } from "../reader/frame.js";
import { Outbox } from "../reader/outbox.js";
import { SaveManager } from "../reader/save-manager.js";
import { Submission } from "../reader/submission.js";
import { WorkQueue } from "../reader/work-queue.js";
import { Drafts } from "./drafts.js";
import { FormSender } from "./form-sender.js";
import { NO_VALUE, fingerprint, answerFieldsOf } from "./question-line.js";
import { OpenRecord } from "./open-record.js";
import { AnswerSheet } from "./answer-sheet.js";

export class FormScreen {
  /** @type {OpenRecord | null} */
  open = null;
  /** @type {Reading | null} */
  #reading = null;
  /** The version of each question's guideline that was last shown. @type {Map<number, number>} */
  #guidelines = new Map();
  #activityTimer = new ActivityTimer();
  #outbox;
  #drafts;

  /**
   * @param {string} form
   * @param {string} task
   * @param {string[]} owners each tells this person from others that use the same browser: first on the
   *   form, then on each of its questions, whose own screens may have left underlinings unsent
   */
  constructor(form, task, [owner, ...others]) {
    const path = `forms/${form}/`;
    this.#outbox = new Outbox(path, [owner, ...others]);
    this.#outbox.addEventListener("change", () => this.open?.showMarks());
    this.#drafts = new Drafts(owner);
    const submission = new Submission(`${owner}.${task}`, "readings", new FormSender());
    const saveManager = new SaveManager(this.#outbox, submission, this.#drafts);
    this.queue = new WorkQueue({ path, unit: "reading", task }, saveManager, this);
  }

  handIn() {
    const { open } = this;
    if (!open || !this.queue.acceptsKey() || !open.complete()) return;
    const { sheet } = open;
    // Answering a new question vouches for none of the earlier answers.
    const lines = sheet.asked.filter((line) => !sheet.isReopened || line.isChanged);
    const answers = lines.map(({ question, entered, seconds, data }) => [
      question.variable,
      {
        ...answerFieldsOf(entered),
        active_seconds: Math.round(10 * seconds) / 10,
        guideline_version: data.guideline.version,
      },
    ]);
    const body = {
      answers: Object.fromEntries(answers),
      active_seconds: this.#activityTimer.seconds,
      saw_full_text: open.recordView.sawFullText,
      note_count: this.#reading?.chart.note_count,
    };
    return this.queue.handIn("answer", body, sheet.exclusion ? "excluded" : "handed in");
  }

  /** Take over the current question from the rule or model that answered it. What is entered elsewhere stays. */
  async reclaim() {
    const [reading, line] = [this.#reading, this.open?.line];
    if (!reading || !line?.isAutomatic || !this.queue.isEditable) return;
    await call("POST", `readings/${reading.id}/reclaim/`, { variable: line.question.variable });
    const fresh = await call("GET", `readings/${reading.id}/`);
    if (reading === this.#reading) this.refresh(fresh, true);
  }

  /**
   * @param {FormHandout} handout
   * @param {object | null} unsent
   */
  show({ reading, locked }, unsent) {
    const revised = (reading?.lines ?? []).filter(({ question, guideline }) => {
      const before = this.#guidelines.get(question.id) ?? guideline.version;
      this.#guidelines.set(question.id, guideline.version);
      return before !== guideline.version;
    });
    this.open?.close();
    this.#drafts.close();
    [this.open, this.#reading] = [null, reading];
    if (!reading) return { problems: [], notices: [] };
    const sheet = new AnswerSheet(reading);
    this.#drafts.open(reading.id, sheet);
    const lost = locked ? [] : this.#drafts.restore();
    this.#activityTimer.restart();
    this.#openRecord(reading, sheet);
    const advice = locked ? "" : " Check them, and hand them in again.";
    return {
      problems: [
        unsent ? `Your answers for this record did not reach the server.${advice}` : "",
        lost.length
          ? `What you last typed for ${named(lost)} may not have reached the server. Check it.`
          : "",
      ],
      notices: [
        sheet.isReopened && !locked
          ? "Your earlier answers for this record are saved. Only what is open needs you."
          : "",
        revised.length ? `The admin has changed ${named(revised)}.` : "",
      ],
    };
  }

  /**
   * What was entered here stays, if it still means the same. The rest is as the server now has it.
   * @param {FormHandout} fresh
   * @param {boolean} isConflict
   */
  refresh({ reading: fresh }, isConflict) {
    if (!fresh || !this.open || !this.#reading) return "";
    const versions = (/** @type {Reading} */ { lines }) =>
      String(lines.map(({ guideline }) => guideline.version));
    if (!isConflict && versions(fresh) === versions(this.#reading)) return "";
    const before = new Map(this.open.sheet.lines.map((line) => [line.question.id, line]));
    // The text stays as it was read, and so does the count of notes that the answers vouch for.
    const shown = new Set(this.#reading.chart.notes.map((note) => note.id));
    for (const { evidence } of fresh.lines)
      for (const kind of /** @type {const} */ (["passages", "reserve", "hits", "verdicts"]))
        Object.assign(evidence, { [kind]: evidence[kind].filter((place) => shown.has(place.note)) });
    const reading = Object.assign(this.#reading, {
      lines: fresh.lines,
      facts: fresh.facts,
      state: fresh.state,
    });
    const sheet = new AnswerSheet(reading);
    const changed = sheet.lines.filter((line) => {
      const old = before.get(line.question.id);
      this.#guidelines.set(line.question.id, line.data.guideline.version);
      if (!old || !line.data.editable || !old.data.editable) return line.data.editable;
      line.seconds = old.seconds;
      if (old.isChanged) line.enter(meansTheSame(old, line) ? old.entered : { ...old.entered, ...NO_VALUE });
      return (
        old.data.guideline.version !== line.data.guideline.version ||
        fingerprint(old.data.answer) !== fingerprint(line.data.answer)
      );
    });
    this.open.close();
    this.#drafts.open(reading.id, sheet);
    sheet.applyBranching();
    this.#openRecord(
      reading,
      sheet,
      changed.find((line) => line.asked),
    );
    return `The screen is now up to date: check ${changed.length ? named(changed) : "it"}, and hand in again.`;
  }

  /** @param {boolean} isReadOnly */
  setReadOnly(isReadOnly) {
    this.open?.setReadOnly(isReadOnly);
  }

  /**
   * @param {Reading} reading
   * @param {AnswerSheet} sheet
   * @param {QuestionLine} [first]
   */
  #openRecord(reading, sheet, first) {
    const chart = new Chart(reading.chart);
    const own = reading.lines.flatMap(({ assignment, evidence }) =>
      assignment ? [/** @type {const} */ ([assignment, evidence])] : [],
    );
    this.#outbox.open(chart, new Map(own));
    showRecord(reading.chart);
    this.open = new OpenRecord(chart, sheet, {
      outbox: this.#outbox,
      activityTimer: this.#activityTimer,
      first,
    });
    this.open.setReadOnly(!this.queue.isEditable);
  }
}

/**
 * @param {QuestionLine} old
 * @param {QuestionLine} line the same question, as it now stands
 */
function meansTheSame({ widget, entered: { value } }, line) {
  return (
    value === null || (line.widget.accepts(value) && line.widget.describe(value) === widget.describe(value))
  );
}

/** @param {{question: {text: string}}[]} lines */
function named(lines) {
  return new Intl.ListFormat("en").format(lines.map(({ question }) => `“${question.text}”`));
}
