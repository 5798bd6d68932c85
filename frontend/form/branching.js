/** Following a form from top to bottom, as modeling/forms/branching.py does. */

/** @import {Condition, Fact} from "./conditions.js" */
import { holds } from "./conditions.js";

export class Branching {
  /** Why the record is excluded, once an answer has excluded it. */
  exclusion = "";
  #mayBeExcluded = false;
  #facts;

  /** @param {Record<string, Fact>} facts the record's imported columns, and its answers on other forms */
  constructor(facts) {
    this.#facts = new Map(Object.entries(facts));
  }

  /**
   * @param {Condition} condition
   * @returns {boolean | null} null while the condition depends on an answer that is not known yet
   */
  asks(condition) {
    const isAsked = !this.exclusion && holds(condition, this.#facts);
    return isAsked && this.#mayBeExcluded ? null : isAsked;
  }

  /**
   * @param {string} variable
   * @param {Fact} fact
   * @param {Record<string, string>} exclusions a reason for each code that excludes the record
   */
  record(variable, fact, exclusions) {
    const reasons = new Map(Object.entries(exclusions));
    this.#facts.set(variable, fact);
    if (fact === null) this.#mayBeExcluded ||= reasons.size > 0;
    else
      this.exclusion ||=
        [fact]
          .flat()
          .map((code) => reasons.get(code))
          .find(Boolean) ?? "";
  }
}
