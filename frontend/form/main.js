/** The reading screen of a form: a queue to work through, a preview, or one record for an admin to look at. */

/** @import {Commands} from "../reader/keys.js" */
/** @import {Screen} from "./commands.js" */
/** @import {SheetData} from "./types.js" */
import { call } from "../api.js";
import { find } from "../dom.js";
import { Chart } from "../reader/chart.js";
import { queueCommands, markingCommands, readingCommands } from "../reader/commands.js";
import { loadFonts } from "../reader/fonts.js";
import { showAlert, showRecord } from "../reader/frame.js";
import { bind } from "../reader/keys.js";
import { withdrawalNotice } from "../reader/notices.js";
import { answerCommands, codingCommands, navigationCommands } from "./commands.js";
import { FormScreen } from "./form-screen.js";
import { OpenRecord } from "./open-record.js";
import { Preview } from "./preview.js";
import { AnswerSheet } from "./answer-sheet.js";
import { StrayTypingGuard } from "./stray-typing-guard.js";

const { task = "", form = "", entry = "", outbox = "" } = find("#reader").dataset;

await loadFonts();
if (task === "preview") preview().catch(showAlert);
else if (task) work();
else inspect().catch(showAlert);

function work() {
  const screen = new FormScreen(form, task, outbox.split(" "));
  const reclaim = { keys: [], run: () => screen.reclaim().catch(showAlert) };
  bindAll(screen, { ...queueCommands(screen.queue), reclaim });
  screen.queue.begin();
}

async function preview() {
  const [{ questions }, record] = await Promise.all([
    call("GET", `forms/${form}/`),
    entry ? fetchEntry() : null,
  ]);
  const screen = new Preview(questions, JSON.parse(find("#branching").textContent), record);
  bindAll(screen, {});
  find("#reader").ariaBusy = "false";
}

async function inspect() {
  const data = await fetchEntry();
  const sheet = new AnswerSheet(data);
  const named = () => sheet.lines.find(({ question }) => `#${question.variable}` === location.hash);
  showRecord(data.chart);
  showAlert(withdrawalNotice(data.chart), "caution");
  const open = new OpenRecord(new Chart(data.chart), sheet, { first: named() });
  addEventListener("hashchange", () => open.goTo(named() ?? open.line));
  const { nextCode, previousCode, codePassage } = codingCommands(
    () => open,
    () => false,
  );
  bind({
    Form: navigationCommands(() => open),
    "A question of codes": { nextCode, previousCode, codePassage },
    Reading: readingCommands(
      () => open.recordView,
      () => undefined,
    ),
  });
  find("#reader").ariaBusy = "false";
}

/** @returns {Promise<SheetData>} */
function fetchEntry() {
  return call("GET", `entries/${entry}/`);
}

/**
 * @param {Screen} screen
 * @param {Commands} leave
 */
function bindAll(screen, leave) {
  const typing = new StrayTypingGuard(() => screen.open?.undoStack);
  // Leaving a record cannot be undone, so its keys count only after a pause.
  for (const command of Object.values(leave)) command.applies = () => !typing.isMidRun;
  const marks = markingCommands(screen);
  const confirm = () => screen.queue.acceptsKey() && screen.open?.editor?.confirm();
  bind({
    Form: { ...answerCommands(screen, task === "adjudicate"), ...leave },
    "A question of codes": codingCommands(
      () => screen.open,
      () => screen.queue.acceptsKey(),
    ),
    Reading: readingCommands(
      () => screen.open?.recordView,
      () => screen.open?.selectionTool,
    ),
    Quoting: {
      ...marks,
      confirm: { keys: ["E"], help: "Quote the passage, and take its value", run: confirm },
    },
  });
}
