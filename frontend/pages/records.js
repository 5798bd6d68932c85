/** Searching the record list: ids first, then the notes, a part of the cohort at a time. */

/** @import {Excerpt} from "./excerpts.js" */
import { call } from "../api.js";
import { count, element, find } from "../dom.js";
import { showProblem, valuesOf } from "../forms.js";
import { excerptList } from "./excerpts.js";

const ENOUGH = 50;

const form = find("#search", HTMLFormElement);
const output = find("#findings");
let current = 0;

form.addEventListener("input", () => valuesOf(form).text || clear());
form.addEventListener("submit", (event) => {
  event.preventDefault();
  clear();
  find("#records").hidden = true;
  search("ids", 0, []);
});

function clear() {
  current++;
  showProblem(form, null);
  output.replaceChildren();
  find("#records").hidden = false;
}

/**
 * @param {"ids" | "notes"} within
 * @param {number} start
 * @param {Excerpt[]} earlier
 */
async function search(within, start, earlier, values = valuesOf(form), wanted = earlier.length + ENOUGH) {
  const turn = ++current;
  const part = await call("POST", form.dataset.path ?? "", { ...values, within, start }).catch((error) =>
    showProblem(form, error),
  );
  if (!part || turn !== current) return;
  const [found, unfinished] = [[...earlier, ...part.found], part.searched < part.records];
  if (within === "ids" && !found.length) return void search("notes", 0, [], values);
  const goesOn = unfinished && found.length < wanted;
  const summary =
    within === "ids"
      ? `${count(part.records, "record")} with this in an id.`
      : `${count(found.length, "record")} with this in the notes, of ${count(part.searched)} searched${goesOn ? "…" : "."}`;
  const more = button("Show more", () => search(within, part.searched, found, values));
  const notes = button("Search the notes instead", () => search("notes", 0, [], values));
  output.replaceChildren(
    element("p", { className: "notice" }, summary, " ", within === "ids" && notes),
    excerptList(found),
    unfinished && !goesOn ? more : "",
  );
  if (goesOn) search(within, part.searched, found, values, wanted);
}

/**
 * @param {string} label
 * @param {() => void} onclick
 */
function button(label, onclick) {
  return element("button", { type: "button", className: "link", onclick }, label);
}
