/** Models' possible answers to the current question, placed in the record and put into words. */

/** @import {Value, Widget} from "../widgets/types.js" */
/** @import {Chart} from "./chart.js" */
/** @import {OutsideData, SuggestionData, TaggedPlace} from "./types.js" */
import { count } from "../dom.js";
import { describe } from "../widgets/index.js";

/**
 * `code` is the choice's, for a quote to say what it supports; empty for a number or a date.
 * One from elsewhere has a `source`, and may have no passage, a `warning`, or the value null for "not documented".
 * @typedef {{value: Value, label: string, code: string, passages: TaggedPlace[], source?: string, warning?: string}} Candidate
 */

const PASSAGES_FOR_EACH = 3;
/** @type {Record<string, string>} */
const WARNINGS = { not_found: "Unsupported: quote not in these notes", no_quote: "Unsupported: no quote" };

/**
 * @param {SuggestionData} suggestion
 * @param {Chart} chart
 * @param {Widget} widget
 * @returns {Candidate[]}
 */
export function candidatesOf(suggestion, chart, widget) {
  return suggestion.candidates
    .flatMap((each) => candidateOf(each, chart, widget))
    .filter(({ passages }) => passages.length);
}

/**
 * @param {OutsideData[]} suggestions
 * @param {Chart} chart
 * @param {Widget} widget
 * @returns {Candidate[]}
 */
export function outsideCandidatesOf(suggestions, chart, widget) {
  return suggestions.flatMap((each) => candidateOf(each, chart, widget));
}

/**
 * Whether the value is one choice or code of several, rather than a whole answer.
 * @param {Value} value
 * @param {Widget} widget
 */
export function isItem(value, widget) {
  return Boolean(widget.isList || widget.marksHaveCodes) && typeof value === "string";
}

/**
 * @param {SuggestionData["candidates"][0] & Partial<OutsideData>} data
 * @param {Chart} chart
 * @param {Widget} widget
 * @returns {Candidate[]} none if the question no longer takes the value
 */
function candidateOf({ value, passages, source, unsupported }, chart, widget) {
  const whole = isItem(value, widget) ? [value] : value;
  if (value !== null && !widget.accepts(whole)) return [];
  const label = describe(widget, { value: whole, missing: value === null ? "not_documented" : "" });
  const code = widget.choices && value !== null ? String(widget.raw(whole)) : "";
  /** @type {Candidate} */
  const candidate = { value, label, code, passages: [], source, warning: WARNINGS[unsupported ?? ""] };
  candidate.passages = passages
    .filter((place) => chart.has(place))
    .map((place) => ({
      ...chart.place(place),
      code: widget.marksHaveCodes && isItem(value, widget) ? value : "",
      context: place.tags,
      tags: [`for “${label}”`, ...(source ? [source] : []), ...place.tags],
      candidate,
      isAgainst: value === false,
    }));
  return [candidate];
}

/**
 * Each answer's best passage, then each one's second, so that what speaks against the first is never far down.
 * @param {Candidate[]} candidates
 */
export function interleavePassages(candidates) {
  const turns = Array.from({ length: PASSAGES_FOR_EACH }, (_, turn) => turn);
  return turns.flatMap((turn) => candidates.flatMap(({ passages }) => passages[turn] ?? []));
}

/**
 * A summary such as "2 more keyword hits, both negated".
 * @param {TaggedPlace[]} hits
 */
export function summarizeHits(hits) {
  const kinds = Map.groupBy(hits, (hit) => hit.context[0] ?? "");
  const parts = [...kinds].flatMap(([kind, { length }]) => {
    const all = ["", "both "][length - 1] ?? "all ";
    const words = kind === "family" ? "about family" : kind;
    return kind ? `${length === hits.length ? all : `${count(length)} `}${words}` : [];
  });
  return [count(hits.length, "more keyword hit"), ...parts].join(", ");
}
