/** The commands of a form, with their keys. Reading and marking commands are in reader/commands.js. */

/** @import {Commands} from "../reader/keys.js" */
/** @import {WorkQueue} from "../reader/work-queue.js" */
/** @import {OpenRecord} from "./open-record.js" */
import { find } from "../dom.js";
import { CodeFinder } from "../reader/code-finder.js";
import { OFFER_KEYS } from "../reader/offers.js";

/**
 * @typedef {object} Screen
 * @property {OpenRecord | null} open
 * @property {Pick<WorkQueue, "isEditable" | "acceptsKey">} queue
 * @property {() => unknown} handIn
 */

/**
 * @param {() => OpenRecord | null} open
 * @returns {Commands}
 */
export function navigationCommands(open) {
  // Once there is a cursor in the text, the arrows are its own.
  const applies = () => !open()?.selectionTool?.cursor.place;
  const help = "Previous or next question";
  return {
    nextQuestion: { keys: ["Down"], listed: "↑ ↓", help, run: () => open()?.step(1), applies, repeats: true },
    previousQuestion: { keys: ["Up"], run: () => open()?.step(-1), applies, repeats: true },
  };
}

/**
 * @param {Screen} screen
 * @param {boolean} isAdjudication
 * @returns {Commands}
 */
export function answerCommands(screen, isAdjudication) {
  const ready = () => (screen.queue.acceptsKey() ? screen.open : null);
  const control = () => (screen.open?.editor ? screen.open.card.control : null);
  const goOn = () => (screen.open?.isAtEnd ? screen.handIn() : ready()?.advance());
  listenInFields(screen, goOn);
  return {
    choose: {
      keys: [..."YN1234567890"],
      listed: "Y N 1–9",
      help: "Answer and go on; tick a box; begin a number or a date",
      applies: (key) => Boolean(control()?.actionOf(key)),
      run: (key) => ready() && control()?.actionOf(key)?.(),
    },
    notDocumented: {
      keys: ["V"],
      help: "No value: not documented",
      run: () => ready()?.editor?.answer({ missing: "not_documented" }),
    },
    unsure: { keys: ["U"], help: "Unsure", run: () => ready()?.editor?.answer({ missing: "unsure" }) },
    take: {
      keys: OFFER_KEYS,
      listed: "Q W",
      help: `Take the first or second ${isAdjudication ? "reviewer's answer" : "suggestion with its quote, or value that a quote may mean"}`,
      applies: () =>
        isAdjudication ||
        Boolean(
          screen.open?.card.offered.length ||
          screen.open?.card.suggested.length ||
          screen.open?.chart.candidates,
        ),
      run: (key) => ready()?.editor?.take(OFFER_KEYS.indexOf(key)),
    },
    date: {
      keys: ["D"],
      help: "Take the note's date",
      applies: () => Boolean(screen.open?.line.widget.takesNoteDate),
      run: () => ready()?.editor?.takeDate(screen.open?.noteInView),
    },
    type: {
      keys: ["I"],
      help: "Type in the question's field; Esc leaves it",
      applies: () => Boolean(control()?.input),
      run: () => ready() && control()?.input?.focus(),
    },
    comment: {
      keys: ["C"],
      help: isAdjudication ? "Reason" : "Comment",
      run: () => ready() && find("#comment").focus(),
    },
    goOn: {
      keys: ["Enter"],
      help: "Go on; after the last question, hand in",
      applies: () => !document.activeElement?.matches("button, a, summary"),
      run: goOn,
    },
    handIn: { keys: ["Ctrl+Enter"], help: "Hand in from anywhere", run: () => screen.handIn() },
    ...navigationCommands(() => screen.open),
  };
}

/**
 * The commands for a question of codes. Their keys are those of a coding question's own screen.
 * @param {() => OpenRecord | null} open
 * @param {() => boolean} acceptsKey
 * @returns {Commands}
 */
export function codingCommands(open, acceptsKey) {
  const applies = () => Boolean(open()?.codes);
  const panel = () => (open()?.editor && acceptsKey() ? open()?.codes : null);
  const finder = new CodeFinder((code) => panel()?.add(code));
  const step = (/** @type {1 | -1} */ direction) => () => open()?.codes?.step(direction);
  return {
    nextCode: {
      keys: ["J"],
      listed: "J K",
      help: "Next or previous code",
      run: step(1),
      applies,
      repeats: true,
    },
    previousCode: { keys: ["K"], run: step(-1), applies, repeats: true },
    codePassage: {
      keys: ["P"],
      help: "Its next passage",
      run: () => open()?.recordView.step(1),
      applies,
      repeats: true,
    },
    accept: {
      keys: ["Y"],
      listed: "Y N",
      help: "Accept or reject the code",
      run: () => panel()?.setVerdict(true),
      applies,
    },
    refuse: { keys: ["N"], run: () => panel()?.setVerdict(false), applies },
    addCode: {
      keys: ["I"],
      help: "Add a code",
      run: () => panel() && finder.open(String(open()?.line.question.id)),
      applies,
    },
  };
}

/**
 * Enter and the arrows work from inside the card's fields too.
 * @param {Screen} screen
 * @param {() => void} goOn
 */
function listenInFields(screen, goOn) {
  find("#fields").addEventListener("keydown", (event) => {
    const { key, target, shiftKey, ctrlKey, metaKey } = event;
    if (event.isComposing || !(target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement))
      return;
    const hasLines = target instanceof HTMLTextAreaElement && target.value !== "";
    const direction = /** @type {const} */ ({ ArrowUp: -1, ArrowDown: 1 })[key];
    if (key === "Enter" ? shiftKey : !direction || hasLines) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.repeat) return;
    if (direction) screen.open?.step(direction);
    else if (ctrlKey || metaKey) screen.handIn();
    // A comment may come before its answer.
    else if (target.id === "comment" && !screen.open?.line.isAnswered) screen.open?.recordView.focus();
    else goOn();
  });
}
