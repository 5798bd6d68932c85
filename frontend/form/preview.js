/** Trying a form out. Nothing is sent, and what its conditions name outside it can be changed. */

/** @import {Change, StoredMarks} from "../reader/types.js" */
/** @import {Question, SheetData} from "./types.js" */
import { element, find } from "../dom.js";
import { Chart } from "../reader/chart.js";
import { showAlert, showRecord } from "../reader/frame.js";
import { applied } from "../reader/outbox.js";
import { OpenRecord } from "./open-record.js";
import { AnswerSheet } from "./answer-sheet.js";

const EXAMPLE =
  "The form has no records yet, so this synthetic note stands in for one.\n\n" +
  "Select a number, such as 35%, or a date, such as July 11, 2019, to fill in a question with its quote.";

/** @type {SheetData["chart"]} */
const NO_RECORD = {
  record: "(example)",
  index_date: null,
  covariates: [],
  note_count: 1,
  notes_withdrawn: 0,
  read_in_full: false,
  entry: 0,
  notes: [{ id: 1, key: "1", date: "2020-01-15", note_type: "Example", text: EXAMPLE, original: null }],
  sentences: [[0, EXAMPLE.indexOf("Select")]],
  layouts: [{ sections: [], breaks: [], columns: [] }],
  term_lists: [],
  repeats: [],
};

export class Preview {
  queue = { isEditable: true, acceptsKey: () => true };
  /** @type {Map<number, StoredMarks>} */
  #marks = new Map();
  #data;

  /**
   * @param {(Question & {guideline: string, retired_at: string | null})[]} questions
   * @param {{logic: Record<number, Question["logic"]>, facts: SheetData["facts"]}} branching
   * @param {SheetData | null} record supplies the text and the evidence, without anyone's work
   */
  constructor(questions, { logic, facts }, record) {
    const lines = questions.map((question) => {
      const found = record?.lines.find((line) => line.question.id === question.id)?.evidence;
      const {
        hits = [],
        passages = [],
        reserve = [],
        codes = [],
        suggestion = null,
        has_keywords = false,
      } = found ?? {};
      const suggested = codes.filter(({ source }) => source === "suggested" || source === "possible");
      const work = { underlinings: [], rejections: [], answers: [], verdicts: [] };
      return {
        question: { ...question, logic: logic[question.id] ?? { all: [] } },
        retired: question.retired_at !== null,
        guideline: { version: 0, wording: question.text, text: question.guideline },
        assignment: question.id,
        editable: question.retired_at === null,
        ...{ answer: null, draft: null, settled: null, result: null },
        evidence: { ...work, hits, passages, reserve, suggestion, has_keywords, codes: suggested },
      };
    });
    this.#data = { chart: record?.chart ?? NO_RECORD, facts: record?.facts ?? facts, lines };
    showRecord(this.#data.chart);
    this.open = this.#begin();
    this.#offerFacts();
  }

  handIn() {
    if (!this.open.complete()) return;
    this.open.close();
    this.open = this.#begin();
    showAlert("A reviewer would now get the next record. Nothing was saved.", "good transient");
  }

  /** @param {number} line */
  marks(line) {
    return this.#marks.get(line) ?? { underlinings: [], rejections: [] };
  }

  /**
   * @param {number} line
   * @param {Change} change
   */
  post(line, change) {
    this.#marks.set(line, applied(this.marks(line), change));
    this.open.showMarks();
  }

  #begin() {
    this.#marks.clear();
    return new OpenRecord(new Chart(this.#data.chart), new AnswerSheet(this.#data), { outbox: this });
  }

  #offerFacts() {
    const { facts, lines } = this.#data;
    const ticked = (/** @type {string} */ name) =>
      lines.some(({ question }) =>
        JSON.stringify(question.logic).includes(`"name":${JSON.stringify(name)},"code"`),
      );
    const fields = Object.keys(facts)
      .sort()
      .map((name) => {
        facts[name] ??= "";
        const input = element("input", { value: String(facts[name]), autocomplete: "off" });
        input.oninput = () => {
          facts[name] = ticked(name) ? input.value.split(",").map((code) => code.trim()) : input.value;
          this.open.sheet.applyBranching();
        };
        return element("label", {}, name, input);
      });
    find("#facts").append(...fields);
    find("#facts").hidden = !fields.length;
    this.open.sheet.applyBranching();
  }
}
