/** The reading screen: its commands, and whether it shows a queue or one record to an admin. */

/** @import {Command} from "./keys.js" */
/** @import {ChartData} from "./types.js" */
import { call } from "../api.js";
import { find } from "../dom.js";
import { Chart } from "./chart.js";
import { Desk } from "./desk.js";
import { showAlert, showRecord } from "./frame.js";
import { bind } from "./keys.js";
import { Shift } from "./shift.js";

const { task = "", question = "", record = "", outbox = "" } = find("#reader").dataset;

if (task) work();
else inspect().catch(showAlert);

function work() {
  const shift = new Shift(question, task, outbox);
  bind({ ...handingIn(shift), ...reading(() => shift.open?.desk), ...underlining(shift) });
  shift.begin(new URLSearchParams(location.search).get("assignment")?.match(/^\d+$/)?.[0] ?? null);
}

async function inspect() {
  /** @type {ChartData} */
  const data = await call("GET", `records/${record}/`);
  const chart = new Chart(data);
  showRecord(data);
  const desk = new Desk(
    chart,
    data,
    data.underlinings.map((stored) => chart.place(stored)),
    false,
  );
  bind(reading(() => desk));
  find("#text").focus({ preventScroll: true });
}

/**
 * @param {Shift} shift
 * @returns {Record<string, Command>}
 */
function handingIn(shift) {
  const finishing = { finish: { keys: ["D"], help: "Done with this record", run: () => shift.finish() } };
  const answering = {
    yes: { keys: ["Y"], help: "Answer yes and move on", run: () => shift.answer("yes") },
    no: { keys: ["N"], help: "Answer no and move on", run: () => shift.answer("no") },
    unsure: { keys: ["U"], help: "Answer unsure and move on", run: () => shift.answer("unsure") },
  };
  return {
    ...(task === "underline" ? finishing : answering),
    aside: { keys: ["A"], help: "Put the record aside", run: () => shift.putAside() },
    back: { keys: ["B"], help: "Back to the record before", run: () => shift.back() },
  };
}

/**
 * @param {() => Desk | undefined} desk
 * @returns {Record<string, Command>}
 */
function reading(desk) {
  return {
    next: { keys: ["J"], help: "Next passage", run: () => desk()?.step(1), repeats: true },
    previous: { keys: ["K"], help: "Previous passage", run: () => desk()?.step(-1), repeats: true },
    full: { keys: ["F"], help: "Full text, or the evidence alone", run: () => desk()?.toggleFullText() },
    help: { keys: ["?"], help: "This list", run: () => find("#help", HTMLDialogElement).showModal() },
  };
}

/**
 * @param {Shift} shift
 * @returns {Record<string, Command>}
 */
function underlining(shift) {
  return {
    underline: { keys: ["M"], help: "Underline the selection", run: () => shift.pointing.underline() },
    remove: {
      keys: ["Delete", "Backspace"],
      help: "Remove an underlining",
      run: () => shift.pointing.remove(),
    },
    undo: { keys: ["Z", "Ctrl+Z"], help: "Undo", run: () => shift.open?.underliner.undo() },
    redo: {
      keys: ["Shift+Z", "Ctrl+Shift+Z", "Ctrl+Y"],
      help: "Redo",
      run: () => shift.open?.underliner.redo(),
    },
  };
}
