/** Searching the record list: ids first, then the notes. Matches are listed a part at a time. */

/** @import {Excerpt} from "./excerpts.js" */
import { call } from "../api.js";
import { count, element, find } from "../dom.js";
import { showProblem, valuesOf } from "../forms.js";
import { excerptItem } from "./excerpts.js";

/** @typedef {Excerpt & {entry: number, awaits_review: boolean}} Found */
/**
 * @typedef {object} Search
 * @property {Record<string, any>} values the form's, when it was sent
 * @property {"ids" | "notes"} within
 * @property {Found[]} found
 * @property {number} searched
 * @property {number} records
 * @property {number} atLeast how many records are known to match
 * @property {number} atMost how many may
 */

const ENOUGH = 50;

export class RecordSearch {
  #form = find("#search", HTMLFormElement);
  #list = find("#findings ul");
  #more = find("#more");
  /** @type {Search | null} */
  #current = null;
  #reading = Promise.resolve();
  #canTick;
  #onChange;

  /**
   * @param {boolean} canTick whether records that await a review get a box
   * @param {(isNew: boolean) => void} onChange told when the list grows, or is a new one
   */
  constructor(canTick, onChange) {
    this.#canTick = canTick;
    this.#onChange = onChange;
    this.#form.addEventListener("input", () => valuesOf(this.#form).text || (this.isOn && this.#show(null)));
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#start("ids", valuesOf(this.#form));
    });
    this.#more.onclick = () => this.#readSome();
  }

  get isOn() {
    return this.#current !== null;
  }

  get isComplete() {
    return !this.#current || this.#current.searched >= this.#current.records;
  }

  /** The ids of those found so far that await a review. */
  get waiting() {
    return (this.#current?.found ?? []).filter((each) => each.awaits_review).map((each) => each.record);
  }

  /**
   * Go on until there is enough, or the search is complete or replaced. False if it was replaced.
   * @param {() => boolean} isEnough
   */
  async readUntil(isEnough) {
    const search = this.#current;
    // One at a time, or two would add the same part.
    const turn = this.#reading.then(async () => {
      while (search && search === this.#current && !this.isComplete && !isEnough()) await this.#read(search);
    });
    this.#reading = turn.catch(() => {});
    this.#more.hidden = true;
    try {
      await turn;
    } finally {
      if (search === this.#current) this.#more.hidden = this.isComplete;
    }
    return search === this.#current;
  }

  /**
   * @param {Search["within"]} within
   * @param {Search["values"]} values
   */
  async #start(within, values) {
    const search = {
      values,
      within,
      found: [],
      searched: 0,
      records: Infinity,
      atLeast: 0,
      atMost: Infinity,
    };
    this.#show(search);
    await this.#readSome();
    if (search === this.#current && within === "ids" && !search.records) this.#start("notes", values);
  }

  async #readSome() {
    const search = this.#current;
    if (!search) return;
    const wanted = search.found.length + ENOUGH;
    showProblem(this.#form, null);
    try {
      await this.readUntil(() => search.found.length >= wanted);
    } catch (error) {
      if (search !== this.#current) return;
      if (!search.searched) this.#show(null);
      showProblem(this.#form, error);
    }
  }

  /** @param {Search | null} search */
  #show(search) {
    this.#current = search;
    this.#reading = Promise.resolve();
    showProblem(this.#form, null);
    this.#list.replaceChildren();
    find("#searched").replaceChildren("Searching…");
    find("#findings").hidden = !search;
    find("#records").hidden = Boolean(search);
    this.#onChange(true);
  }

  /** @param {Search} search */
  async #read(search) {
    const { values, within, searched: start } = search;
    const part = await call("POST", this.#form.dataset.path ?? "", { ...values, within, start });
    if (search !== this.#current) return;
    Object.assign(search, { searched: part.searched, records: part.records });
    // The first part may have read further ahead than a later one.
    search.atLeast = Math.max(search.atLeast, search.found.length + part.at_least);
    search.atMost = Math.min(search.atMost, search.found.length + part.at_most);
    search.found.push(...part.found);
    // What is listed is the truth, even if records came or went between the parts.
    if (this.isComplete) search.atLeast = search.atMost = search.found.length;
    this.#list.append(...part.found.map((/** @type {Found} */ found) => this.#item(found)));
    find("#searched").replaceChildren(...this.#summary(search));
    this.#onChange(false);
  }

  /** @param {Search} search */
  #summary({ values, within, found, records, atLeast, atMost }) {
    if (within === "notes") {
      const matches = atLeast >= atMost ? count(atLeast) : `Between ${count(atLeast)} and ${count(atMost)}`;
      return [
        `${matches} of ${count(records, "record")} ${atMost === 1 ? "has" : "have"} this in the notes.`,
        atLeast < atMost ? " The count is exact once the list reaches its end." : "",
        found.length < atMost ? ` Listed so far: ${count(found.length)}.` : "",
      ];
    }
    const onclick = () => this.#start("notes", values);
    return [
      `${count(records, "record")} with this in an id. `,
      element("button", { type: "button", className: "link", onclick }, "Search the notes instead"),
    ];
  }

  /** @param {Found} found */
  #item(found) {
    const { opens, variable } = this.#form.dataset;
    const href = opens === "entry" ? `/entries/${found.entry}/${variable && `#${variable}`}` : undefined;
    const item = excerptItem(found, href);
    const box = element("input", {
      type: "checkbox",
      value: found.record,
      ariaLabel: `Select ${found.record}`,
    });
    if (this.#canTick)
      item.prepend(element("div", { className: "tick" }, found.awaits_review && element("label", {}, box)));
    return item;
  }
}
