/** The card under the current question: its guideline, its widget, and the answers that any question can have. */

/** @import {Chart} from "../reader/chart.js" */
/** @import {Place} from "../reader/types.js" */
/** @import {Value} from "../widgets/types.js" */
/** @import {AnswerEditor} from "./answer-editor.js" */
/** @import {QuestionLine} from "./question-line.js" */
import { element, find, findAll } from "../dom.js";
import { OFFER_KEYS, offerButton } from "../reader/offers.js";
import { describe } from "../widgets/index.js";
import { offersOf } from "./candidates.js";
import { isSame } from "./question-line.js";

const MOST_OFFERED = 6;

const isTouch = matchMedia("(pointer: coarse)").matches;
const fields = find("#fields", HTMLFieldSetElement);
const comment = find("#comment", HTMLInputElement);
const [problem, offered, noteDate] = ["#problem", "#offered", "#note-date"].map((each) => find(each));

export class QuestionCard {
  #showsProblem = false;
  /** The values that a quote may mean. They take over the keys of the reviewers' answers. @type {Value[]} */
  offered = [];
  #line;
  #editor;
  #reviewButtons;
  #candidates;

  /**
   * @param {QuestionLine} line
   * @param {AnswerEditor | null} editor null for a read-only card
   * @param {Chart} chart
   * @param {Place | null} quoted the previous question's quote, if this one is about the same passage
   */
  constructor(line, editor, chart, quoted) {
    this.#line = line;
    this.#editor = editor;
    this.control = editor && line.widget.control(editor);
    this.#reviewButtons = line.reviews.map((review, i) =>
      this.#offerButton(
        i,
        element("span", {}, `${review.author}: `, element("b", {}, describe(line.widget, review))),
      ),
    );
    this.suggested = offersOf(chart, quoted);
    this.#candidates = this.suggested.map((offer, i) =>
      offerButton(chart, offer, line.reviews.length ? undefined : OFFER_KEYS[i], () =>
        editor?.takeSuggested(offer),
      ),
    );
    find("#candidates").replaceChildren(...this.#candidates);
    find("#guideline").textContent = line.data.guideline.text;
    find("#evidence-for").textContent = line.question.text;
    find("#takes").replaceChildren(...this.#reviewButtons);
    find("#control").replaceChildren(this.control?.element ?? "");
    fields.hidden = !editor;
    find("#automatic").hidden = !line.isAutomatic;
    comment.value = line.entered.comment;
    comment.oninput = () => editor?.comment(comment.value);
    this.draw();
  }

  /** Whoever comes to a text question begins to type, and letters would otherwise be commands. */
  focusIfFreeText() {
    const { widget, isEmpty, reviews } = this.#line;
    if (widget.isFreeText && isEmpty && !reviews.length && !isTouch)
      this.control?.input?.focus({ preventScroll: true });
  }

  /** @param {boolean} isReadOnly */
  setReadOnly(isReadOnly) {
    for (const input of fields.querySelectorAll("input, textarea"))
      input.toggleAttribute("readonly", isReadOnly);
    for (const button of findAll("button", HTMLButtonElement, fields)) button.disabled = isReadOnly;
  }

  draw() {
    const { entered, reviews } = this.#line;
    this.control?.show(entered);
    this.#reviewButtons.forEach((button, i) => (button.ariaPressed = String(isSame(reviews[i], entered))));
    for (const button of findAll("[data-missing]", HTMLButtonElement, fields))
      button.ariaPressed = String(button.dataset.missing === entered.missing);
    problem.textContent = this.#showsProblem ? this.#line.problem : "";
    this.#showOffered([], "");
  }

  /** Show what is wrong. It is not shown during typing, since a first digit is seldom in range. */
  showProblem() {
    this.#showsProblem = true;
    problem.textContent =
      this.#line.problem || "This needs an answer. It can be “not documented” or “unsure”.";
    if (this.#line.needsReason) comment.focus();
    else if (this.#line.problem) this.control?.input?.focus();
  }

  /** @param {Value[]} values those that a quote may give, if it is not exactly one */
  offer(values) {
    const outcome = values.length ? ". Which is meant?" : ", but gives no value that fits.";
    this.#showOffered(values.slice(0, MOST_OFFERED), `The quote is kept${outcome}`);
  }

  /**
   * @param {Value[]} values
   * @param {string} words
   */
  #showOffered(values, words) {
    const buttons = values.map((value, i) => this.#offerButton(i, this.#line.widget.describe(value)));
    this.offered = values;
    offered.replaceChildren(...(words ? [element("span", {}, words), ...buttons] : []));
    find("#takes").hidden = values.length > 0;
    find("#suggested").hidden = values.length > 0 || !this.#candidates.length;
  }

  /**
   * @param {number} position
   * @param {Node | string} label
   */
  #offerButton(position, label) {
    const key = OFFER_KEYS[position] && element("kbd", { ariaHidden: "true" }, OFFER_KEYS[position]);
    return element("button", { type: "button", onclick: () => this.#editor?.take(position) }, key, label);
  }

  /** @param {string} date of the note that is being read */
  showNoteDate(date) {
    if (this.#line.widget.takesNoteDate) noteDate.textContent = date || "none";
  }
}
