/** The commands of a coding question. They take over the keys of those that they replace. */

/** @import {CodePanel} from "./code-panel.js" */
/** @import {Commands} from "./keys.js" */
/** @import {QuestionScreen} from "./question-screen.js" */
import { CodeFinder } from "./code-finder.js";

/**
 * @param {Commands} reading
 * @param {() => CodePanel | null | undefined} panel
 * @returns {Commands}
 */
export function withCodes(reading, panel) {
  const help = "Next or previous code";
  return {
    nextCode: { keys: ["J"], listed: "J K", help, run: () => panel()?.step(1), repeats: true },
    previousCode: { keys: ["K"], run: () => panel()?.step(-1), repeats: true },
    ...reading,
    next: { ...reading.next, keys: ["P"], listed: "P Shift+P" },
    previous: { ...reading.previous, keys: ["Shift+P"] },
  };
}

/**
 * @param {Commands} recordCommands
 * @param {QuestionScreen} screen
 * @param {string} question
 * @returns {Commands}
 */
export function codingCommands({ yes, no, unsure, take, finish, comment, aside, back }, screen, question) {
  const panel = () => (screen.queue.acceptsKey() ? screen.open?.codes : null);
  const finder = new CodeFinder((code) => panel()?.add(code));
  const addCode = { keys: ["I"], help: "Add a code", run: () => panel() && finder.open(question) };
  if (finish) return { addCode, finish, aside, back };
  return {
    accept: {
      keys: ["Y"],
      listed: "Y N",
      help: "Accept or reject the code",
      run: () => panel()?.setVerdict(true),
    },
    refuse: { keys: ["N"], run: () => panel()?.setVerdict(false) },
    addCode,
    yes: { keys: ["D"], help: "Done: give the accepted codes", run: yes.run },
    no: { keys: ["0"], help: "No code applies", run: no.run },
    unsure: { ...unsure, help: "Unsure" },
    take,
    comment,
    aside,
    back,
  };
}
