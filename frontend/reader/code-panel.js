/** A coding question's codes beside the text. The current one decides which evidence is highlighted and marked. */

/** @import {AnswerForm} from "./answer-form.js" */
/** @import {Chart} from "./chart.js" */
/** @import {RecordView} from "./record-view.js" */
/** @import {Code, Marks} from "./types.js" */
/** @import {UndoStack} from "./undo-stack.js" */
import { element, find } from "../dom.js";
import { showAlert } from "./frame.js";

/** @type {Record<string, string>} */
const SOURCES = { coded: "coded", possible: "less likely" };

export class CodePanel {
  #chart;
  #recordView;
  #marks;
  #form;
  #undoStack;

  /**
   * @param {Chart} chart
   * @param {RecordView} recordView
   * @param {() => Marks} marks gives the marks for the current code
   * @param {Pick<AnswerForm, "verdicts" | "setVerdict" | "isReadOnly"> | null} form null for a read-only list
   * @param {UndoStack | null} undoStack
   */
  constructor(chart, recordView, marks, form, undoStack) {
    this.#chart = chart;
    this.#recordView = recordView;
    this.#marks = marks;
    this.#form = form;
    this.#undoStack = undoStack;
    this.select(chart.codes[0]?.code ?? "");
  }

  /** @param {1 | -1} direction */
  step(direction, wraps = true) {
    const { codes, code } = this.#chart;
    const at = codes.findIndex((each) => each.code === code) + direction;
    this.select((wraps ? codes.at(at % codes.length) : codes[at])?.code ?? code);
  }

  /** @param {boolean} isAccepted */
  setVerdict(isAccepted) {
    if (!this.#chart.code) return;
    showAlert(null);
    this.#changeVerdict(this.#chart.code, isAccepted);
    this.step(1, false);
  }

  /** @param {Code} chosen */
  add(chosen) {
    const [{ codes, code: current }, { code }] = [this.#chart, chosen];
    if (codes.some((each) => each.code === code)) return this.#changeVerdict(code, true);
    this.#undoStack?.perform({
      apply: () => {
        codes.push(chosen);
        this.#showVerdict(code, true);
      },
      revert: () => {
        codes.splice(codes.indexOf(chosen), 1);
        this.#form?.setVerdict(code, undefined);
        this.select(current);
      },
    });
  }

  draw() {
    const { codes } = this.#chart;
    // An answer given in another tab may hold a code that this one has not listed.
    for (const code of this.#form?.verdicts.keys() ?? [])
      if (codes.every((each) => each.code !== code)) codes.push({ code, description: "" });
    find("#codes ol").replaceChildren(...codes.map((each) => this.#row(each)));
    find("#no-codes").hidden = codes.length > 0;
    find("#codes").querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {string} code
   * @param {boolean | undefined} isAccepted
   */
  #changeVerdict(code, isAccepted) {
    const before = this.#form?.verdicts.get(code);
    if (!this.#form || before === isAccepted) return this.select(code);
    this.#undoStack?.perform({
      apply: () => this.#showVerdict(code, isAccepted),
      revert: () => this.#showVerdict(code, before),
    });
  }

  /**
   * @param {string} code
   * @param {boolean | undefined} isAccepted
   */
  #showVerdict(code, isAccepted) {
    this.#form?.setVerdict(code, isAccepted);
    this.select(code);
  }

  /** @param {string} code */
  select(code) {
    this.#chart.code = code;
    this.#recordView.showCode(this.#marks());
    this.draw();
    this.#recordView.focus();
    find("#spoken").textContent = find("#codes").querySelector("[aria-current] button")?.textContent ?? "";
  }

  /** @param {Code} listed */
  #row({ code, description, source = "", probability }) {
    const verdict = this.#form?.verdicts.get(code);
    const others = this.#chart.answers.map(({ author, codes, rejected_codes }) =>
      codes.includes(code)
        ? `accepted by ${author}`
        : rejected_codes.includes(code) && `rejected by ${author}`,
    );
    const outside = this.#chart.outside.filter(({ value }) => value === code);
    const tags = [SOURCES[source], probability?.toFixed(2), ...outside.map((each) => each.source), ...others];
    const verdictButton = (/** @type {boolean} */ value, /** @type {string} */ sign) =>
      element(
        "button",
        {
          tabIndex: -1,
          ariaLabel: `${value ? "Accept" : "Reject"} ${code}`,
          ariaPressed: String(verdict === value),
          className: value ? "accept" : "refuse",
          onclick: () => {
            if (!this.#form?.isReadOnly) this.#changeVerdict(code, verdict === value ? undefined : value);
          },
        },
        sign,
      );
    return element(
      "li",
      {
        ariaCurrent: code === this.#chart.code ? "true" : null,
        className: verdict === false ? "rejected" : "",
      },
      element(
        "button",
        { tabIndex: -1, onclick: () => this.select(code) },
        element("b", {}, code),
        ...tags.map((tag) => tag && element("span", { className: "tag" }, tag)),
        ...outside.map(({ warning }) => warning && element("strong", { className: "unsupported" }, warning)),
        " ",
        element("span", { className: "description" }, description),
      ),
      ...(this.#form ? [verdictButton(true, "✓"), verdictButton(false, "✗")] : []),
    );
  }
}
