/** The buttons that take a suggested answer with its quote. None is chosen until the person chooses it. */

/** @import {Chart} from "./chart.js" */
/** @import {Candidate} from "./suggestion.js" */
/** @import {TaggedPlace} from "./types.js" */
import { element } from "../dom.js";

/** @typedef {{candidate: Candidate, passage?: TaggedPlace}} Offer */

export const OFFER_KEYS = ["Q", "W", "Shift+W"];
const LEAD_WORDS = 4;

/**
 * The imported suggestions, except single codes, which the code panel lists.
 * @param {Chart} chart
 * @returns {Offer[]}
 */
export function outsideOffers({ outside, widget }) {
  return outside
    .filter(({ value }) => !(widget?.marksHaveCodes && typeof value === "string"))
    .map((candidate) => ({ candidate, passage: candidate.passages[0] }));
}

/**
 * @param {Chart} chart
 * @param {Offer} offer
 * @param {string | undefined} key
 * @param {(() => void) | null} onclick null for a disabled button
 */
export function offerButton(chart, { candidate, passage }, key, onclick) {
  const place = passage
    ? [chart.title(passage.index), ...passage.context].filter((each) => each !== candidate.label)
    : [];
  const source = candidate.source ? [`from ${candidate.source}`] : [];
  return element(
    "button",
    { type: "button", onclick, disabled: !onclick },
    key && element("kbd", { ariaHidden: "true" }, key),
    element(
      "span",
      {},
      element("b", {}, candidate.label),
      " ",
      element("small", {}, [...source, ...place].join(" · ")),
      candidate.warning && element("strong", { className: "unsupported" }, candidate.warning),
      passage && element("q", {}, candidate.source ? withLead(chart, passage) : chart.quote(passage)),
    ),
  );
}

/**
 * A source may have cut a "no" off its quote, so the words before it in its sentence are shown too.
 * @param {Chart} chart
 * @param {TaggedPlace} passage
 */
function withLead(chart, passage) {
  const lead = chart.quote({ ...chart.sentencesAround(passage), end: passage.start }).split(/\s+/);
  const words = lead.slice(-LEAD_WORDS - 1).join(" ");
  return `${lead.length > LEAD_WORDS + 1 ? "…" : ""}${words}${chart.quote(passage)}`;
}
