/** One person's copy of a form for the open record: which questions are asked, and which are left. */

/** @import {AnswerFields} from "../widgets/types.js" */
/** @import {SheetData} from "./types.js" */
import { Branching } from "./branching.js";
import { QuestionLine } from "./question-line.js";

/** Dispatches "change" after each entry. */
export class AnswerSheet extends EventTarget {
  /** Why the record is excluded, if an answer excludes it. */
  exclusion = "";

  /** @param {Pick<SheetData, "facts" | "lines">} data */
  constructor({ facts, lines }) {
    super();
    this.facts = facts;
    this.lines = lines.map((line) => new QuestionLine(line));
    this.applyBranching();
    const editable = this.lines.filter(({ data }) => data.editable && data.answer);
    /** Whether the record was handed in before, and has come back for new questions. */
    this.isReopened = editable.length > 0 && this.asked.some(({ data }) => !data.answer);
  }

  /**
   * @param {QuestionLine} line
   * @param {Partial<AnswerFields>} fields
   */
  enter(line, fields) {
    line.enter(fields);
    this.applyBranching();
  }

  applyBranching() {
    const branching = new Branching(this.facts);
    for (const line of this.lines) {
      const { variable, logic, exclusions } = line.question;
      line.asked = branching.asks(logic);
      branching.record(variable, line.asked ? line.fact : line.asked === null ? null : "", exclusions);
    }
    this.exclusion = branching.exclusion;
    this.dispatchEvent(new Event("change"));
  }

  /** The lines that the person is to answer now. */
  get asked() {
    return this.lines.filter((line) => line.asked && line.data.editable);
  }

  /** The asked lines that have no answer, or one that cannot be handed in. */
  get unanswered() {
    return this.asked.filter((line) => !line.isAnswered || line.problem);
  }

  /**
   * Leave blank the optional questions that were passed over, in order, since each may decide later ones.
   * @returns {QuestionLine | undefined} the first line that blocks handing in
   */
  complete() {
    for (let [line] = this.unanswered; line; [line] = this.unanswered) {
      if (!line.isOptional || !line.isEmpty) return line;
      this.enter(line, { missing: "blank" });
    }
  }
}
