/** The form's questions in a column, each with its answer in words. The current one holds the card. */

/** @import {QuestionLine} from "./question-line.js" */
/** @import {AnswerSheet} from "./answer-sheet.js" */
import { count, element, find } from "../dom.js";
import { describe } from "../widgets/index.js";
import { isSame } from "./question-line.js";

/** @type {Record<string, string>} */
const STATUSES = {
  unread: "Unread",
  pending: "Awaits a review",
  unsure: "Unsure: not settled",
  disputed: "Disputed",
  not_asked: "Not asked",
};

const AUTOMATIC = "Automatic: no person gave it";

const card = find("#card");

export class FormView {
  /** @type {Map<QuestionLine, {row: HTMLElement, answerText: HTMLElement, remark: HTMLElement}>} */
  #rows = new Map();
  /** @type {QuestionLine | null | undefined} */
  #current;
  #sections;
  #sheet;
  #showsAll;

  /**
   * @param {AnswerSheet} sheet
   * @param {boolean} showsAll whether to show every question with its result, even one that is not asked
   * @param {(line: QuestionLine) => void} onChoose
   */
  constructor(sheet, showsAll, onChoose) {
    this.#sheet = sheet;
    this.#showsAll = showsAll;
    /** @type {QuestionLine[][]} */
    const groups = [];
    for (const line of sheet.lines) {
      const { section, text, required } = line.question;
      if (!groups.length || (section && section !== groups.at(-1)?.[0].question.section)) groups.push([]);
      groups.at(-1)?.push(line);
      const [answerText, remark] = [element("span", { className: "said" }), element("small")];
      const mark =
        required && element("span", { className: "required", role: "img", ariaLabel: "required" }, "*");
      const wording = element("span", { className: "wording" }, text, mark);
      const button = element(
        "button",
        { tabIndex: -1, onclick: () => onChoose(line) },
        wording,
        " ",
        answerText,
        remark,
      );
      this.#rows.set(line, { row: element("li", {}, button), answerText, remark });
    }
    this.#sections = groups.map((lines) => {
      const { section } = lines[0].question;
      const list = element("ol", {}, ...lines.map((line) => this.#rows.get(line)?.row));
      return { lines, box: element("section", {}, section && element("h2", {}, section), list) };
    });
    // The card would otherwise be removed along with the previous record's rows.
    find("#questions").after(card);
    find("#questions").replaceChildren(...this.#sections.map(({ box }) => box));
  }

  /** The visible lines. A question that may yet be asked is shown to whoever would answer it. */
  get shown() {
    return this.#sheet.lines.filter(
      ({ asked, data }) => this.#showsAll || (!data.retired && (asked ?? data.editable)),
    );
  }

  /** @param {QuestionLine | null} current null past the last question */
  show(current) {
    const shown = new Set(this.shown);
    for (const [line, { row, answerText, remark }] of this.#rows) {
      const { words, state, note } = line.data.result ? resultOf(line) : entryOf(line);
      row.hidden = !shown.has(line) && line !== current;
      row.ariaCurrent = line === current ? "step" : null;
      if (row.className !== state) row.className = state;
      write(answerText, words);
      write(remark, note);
    }
    for (const { lines, box } of this.#sections)
      box.hidden = lines.every((line) => this.#rows.get(line)?.row.hidden);
    this.#showEnd(current === null);
    if (current === this.#current) return;
    this.#current = current;
    const row = current && this.#rows.get(current)?.row;
    card.hidden = !row;
    row?.append(card);
    const spoken = row ? row.firstChild : find("#form-end");
    find("#spoken").textContent = spoken?.textContent ?? "";
    // After the card has been filled, and with the layout that the frame needs anyway.
    requestAnimationFrame(() => (row ?? find("#form-end")).scrollIntoView({ block: "nearest" }));
  }

  /** @param {boolean} isCurrent */
  #showEnd(isCurrent) {
    const { exclusion, unanswered } = this.#sheet;
    const needed = unanswered.filter((line) => !line.isOptional || !line.isEmpty).length;
    const mayFollow = this.shown.some(({ asked }) => asked === null) ? ", and more may follow" : "";
    const left = needed
      ? `${count(needed, "question")} still to answer${mayFollow}.`
      : unanswered.length
        ? `${count(unanswered.length, "optional question")} without an answer.`
        : "Ready to hand in.";
    find("#form-end").ariaCurrent = isCurrent ? "step" : null;
    find("#reader").classList.toggle("at-end", isCurrent);
    write(find("#exclusion"), exclusion && `Excluded: ${exclusion}. No later question is asked.`);
    write(find("#left"), this.#showsAll ? "" : left);
  }
}

/** @param {QuestionLine} line */
function entryOf(line) {
  const { widget, entered, asked, data } = line;
  const final = data.settled && describe(widget, data.settled);
  if (!data.editable)
    return { words: final ?? "Waits for others", state: "settled", note: line.isAutomatic ? AUTOMATIC : "" };
  const overruled = data.settled && !isSame(data.settled, entered) && `The final answer is “${final}”.`;
  const note = [overruled, entered.comment.trim()].filter(Boolean).join(" ");
  if (line.isAnswered)
    return { words: describe(widget, entered), state: asked ? stateOf(entered) : "undecided", note };
  const words = entered.typed ? "Unfinished" : asked && line.reviews.length ? "To settle" : "";
  return { words, state: !asked ? "undecided" : words ? "unsettled" : "", note };
}

/** @param {QuestionLine} line */
function resultOf({ widget, asked, data: { result, retired } }) {
  const [status, note] = [result?.status ?? "", retired ? "Retired" : ""];
  if (result && status === "final") return { words: describe(widget, result), state: stateOf(result), note };
  if (result && status === "automatic")
    return { words: describe(widget, result), state: "settled", note: AUTOMATIC };
  if (status !== "disputed" && status !== "unsure")
    return { words: (result && describe(widget, result)) || STATUSES[status], state: "missing", note };
  if (asked === null) return { words: "Earlier answer unsettled", state: "missing", note };
  return { words: STATUSES[status], state: "unsettled", note };
}

/** @param {{missing: string}} answer */
function stateOf({ missing }) {
  return missing === "unsure" ? "unsettled" : missing ? "missing" : "answered";
}

/**
 * Set the text only if it differs, since setting it forces a layout.
 * @param {HTMLElement} box
 * @param {string} text
 */
function write(box, text) {
  if (box.textContent !== text) box.textContent = text;
}
