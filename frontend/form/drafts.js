/**
 * Keeps what is entered in a form on the server until it is handed in. Until the server has them, chosen
 * answers also wait in the browser's storage. What is typed may quote a note, so it is never stored there.
 */

/** @import {QuestionLine} from "./question-line.js" */
/** @import {AnswerSheet} from "./answer-sheet.js" */
import { call } from "../api.js";
import { DraftSaver } from "../reader/draft-saver.js";
import { fingerprint, answerFieldsOf } from "./question-line.js";

export class Drafts {
  saver = new DraftSaver(this);
  /** @type {{reading: number, sheet: AnswerSheet} | null} */
  #open = null;
  /** Lines sent with no reply, for which the server may hold either draft. @type {Set<QuestionLine>} */
  #unconfirmed = new Set();
  #prefix;

  /** @param {string} owner tells this person and form from others that use the same browser */
  constructor(owner) {
    this.#prefix = `chartlight.drafts.${owner}.`;
  }

  /**
   * @param {number} reading
   * @param {AnswerSheet} sheet
   */
  open(reading, sheet) {
    this.close();
    this.#open = { reading, sheet };
    sheet.addEventListener("change", () => this.#open?.sheet === sheet && this.#changed());
    if (this.differs) this.saver.changed();
  }

  close() {
    [this.#open, this.saver.failure] = [null, null];
    this.#unconfirmed.clear();
  }

  /**
   * Take back what a closed tab left unsent, unless the question has been answered otherwise since.
   * @returns {QuestionLine[]} the lines whose typed text was lost
   */
  restore() {
    if (!this.#open) return [];
    const { reading, sheet } = this.#open;
    const stored = JSON.parse(localStorage.getItem(this.#prefix + reading) ?? "[]");
    const lost = sheet.lines.filter((line) => {
      const left = stored.find((/** @type {{id: number}} */ { id }) => id === line.data.assignment);
      if (!left || !line.data.editable) return false;
      const fits = left.chosen && (left.chosen.value === null || line.widget.accepts(left.chosen.value));
      if (fits && JSON.stringify(left.over) === JSON.stringify(chosenIn(line.saved))) line.enter(left.chosen);
      return left.wasTyped;
    });
    if (stored.length) sheet.applyBranching();
    return lost;
  }

  get differs() {
    return this.#unsent.length > 0;
  }

  get isDraft() {
    return this.#open?.sheet.asked.some((line) => line.isChanged) ?? false;
  }

  get reminder() {
    const isRevised = this.#open?.sheet.asked.some((line) => line.data.answer && line.isChanged);
    return isRevised ? "Changed: hand in again" : "";
  }

  async save() {
    const sent = this.#unsent.map((line) => ({ line, draft: answerFieldsOf(line.entered) }));
    if (!this.#open || !sent.length) return;
    for (const { line } of sent) this.#unconfirmed.add(line);
    const drafts = Object.fromEntries(sent.map(({ line, draft }) => [line.question.variable, draft]));
    await call("PATCH", `readings/${this.#open.reading}/drafts/`, { drafts });
    for (const { line, draft } of sent) {
      line.data.draft = draft;
      this.#unconfirmed.delete(line);
    }
    this.#store();
  }

  get #unsent() {
    const editable = this.#open?.sheet.lines.filter((line) => line.data.editable) ?? [];
    return editable.filter(
      (line) => this.#unconfirmed.has(line) || fingerprint(line.entered) !== fingerprint(line.saved),
    );
  }

  #changed() {
    this.saver.changed();
    this.#store();
  }

  #store() {
    const unsent = this.#unsent.map(({ data, widget, entered, saved }) =>
      widget.parse
        ? { id: data.assignment, wasTyped: true }
        : {
            id: data.assignment,
            wasTyped: entered.comment.trim() !== saved.comment,
            chosen: chosenIn(entered),
            over: chosenIn(saved),
          },
    );
    if (unsent.length) localStorage.setItem(this.#prefix + this.#open?.reading, JSON.stringify(unsent));
    else localStorage.removeItem(this.#prefix + this.#open?.reading);
  }
}

/** @param {QuestionLine["entered"]} entered */
function chosenIn({ value, missing, rejected_codes }) {
  return { value, missing, rejected_codes };
}
