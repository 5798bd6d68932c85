/** A record's id beside the words that matched in it. */

import { element } from "../dom.js";

/** @typedef {{id: number, record: string, before: string, match: string, after: string}} Excerpt */

/** @param {Excerpt[]} excerpts */
export function excerptList(excerpts) {
  const items = excerpts.map(({ id, record, before, match, after }) =>
    element(
      "li",
      {},
      // A new tab, because what was typed here is kept nowhere else.
      element("a", { href: `/records/${id}/`, target: "_blank", title: record }, record),
      element("span", {}, before, element("strong", { className: "hit" }, match), after),
    ),
  );
  return element("ul", { className: "excerpts" }, ...items);
}
