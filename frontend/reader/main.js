/** The reading screen of one question: a queue to work through, or one record for an admin to look at. */

/** @import {ChartData} from "./types.js" */
import { call } from "../api.js";
import { find } from "../dom.js";
import { widgetFor } from "../widgets/index.js";
import { Chart } from "./chart.js";
import { codingCommands, withCodes } from "./code-commands.js";
import { CodePanel } from "./code-panel.js";
import { recordCommands, markingCommands, readingCommands } from "./commands.js";
import { RecordView } from "./record-view.js";
import { loadFonts } from "./fonts.js";
import { showAlert, showRecord } from "./frame.js";
import { bind } from "./keys.js";
import { withdrawalNotice } from "./notices.js";
import { QuestionScreen } from "./question-screen.js";

const { task = "", question = "", record = "", outbox = "" } = find("#reader").dataset;
const widget = widgetFor(JSON.parse(find("#answer-type").textContent));

await loadFonts();
if (task) work();
else inspect().catch(showAlert);

function work() {
  const screen = new QuestionScreen(question, widget, task, outbox);
  const record = recordCommands(screen, task === "underline");
  const read = readingCommands(
    () => screen.open?.recordView,
    () => screen.open?.selectionTool,
  );
  bind({
    Record: widget.marksHaveCodes ? codingCommands(record, screen, question) : record,
    Reading: widget.marksHaveCodes ? withCodes(read, () => screen.open?.codes) : read,
    Marking: markingCommands(screen),
  });
  screen.queue.begin();
}

async function inspect() {
  /** @type {ChartData} */
  const data = await call("GET", `records/${record}/`);
  const chart = new Chart(data);
  chart.setQuestion(data, widget);
  showRecord(data);
  showAlert(withdrawalNotice(data), "caution");
  const recordView = new RecordView(chart, chart.marks(data), { isInspection: true });
  const codes =
    widget.marksHaveCodes && new CodePanel(chart, recordView, () => chart.marks(data), null, null);
  const read = readingCommands(
    () => recordView,
    () => undefined,
  );
  bind({ Reading: codes ? withCodes(read, () => codes) : read });
}
