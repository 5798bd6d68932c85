/** Every command of the reading screen, with its keys. */

/** @import {RecordView} from "./record-view.js" */
/** @import {Command, Commands} from "./keys.js" */
/** @import {SelectionTool} from "./selection-tool.js" */
/** @import {QuestionScreen} from "./question-screen.js" */
/** @import {UndoStack} from "./undo-stack.js" */
/** @import {WorkQueue} from "./work-queue.js" */
import { find } from "../dom.js";
import { clearTransientAlert } from "./frame.js";
import { OFFER_KEYS } from "./offers.js";

/**
 * @param {QuestionScreen} screen
 * @param {boolean} isUnderliningPass
 * @returns {Commands}
 */
export function recordCommands(screen, isUnderliningPass) {
  const finishing = { finish: { keys: ["D"], help: "Done with this record", run: () => screen.finish() } };
  const answering = {
    yes: {
      keys: ["Y"],
      listed: "Y N U",
      help: "Yes, no or unsure, and move on",
      run: () => screen.answer("yes"),
    },
    no: { keys: ["N"], run: () => screen.answer("no") },
    unsure: { keys: ["U"], run: () => screen.answer("unsure") },
    take: {
      keys: OFFER_KEYS,
      listed: "Q W",
      help: "Take the first or second suggestion from elsewhere, with its quote",
      applies: () => screen.offers.length > 0,
      run: (/** @type {string} */ key) => screen.take(screen.offers[OFFER_KEYS.indexOf(key)]),
    },
    date: {
      keys: ["D"],
      help: "Take the event date from this note, or the passage just confirmed",
      run: () => screen.takeDateOfPassage(),
    },
    typeDate: { keys: ["Shift+D"], help: "Type the event date", run: () => find("#event-date").focus() },
    comment: { keys: ["C"], help: "Comment", run: () => find("#comment").focus() },
  };
  return { ...(isUnderliningPass ? finishing : answering), ...queueCommands(screen.queue) };
}

/**
 * @param {WorkQueue} queue
 * @returns {Commands}
 */
export function queueCommands(queue) {
  return {
    aside: { keys: ["A"], help: "Put the record aside", run: () => queue.putAside() },
    back: { keys: ["B"], help: "Back to the record before", run: () => queue.back() },
  };
}

/**
 * @param {() => RecordView | undefined} recordView
 * @param {() => SelectionTool | undefined} selectionTool
 * @returns {Commands}
 */
export function readingCommands(recordView, selectionTool) {
  const field = find("#find", HTMLInputElement);
  const go = (/** @type {(recordView: RecordView) => void} */ move) => () => {
    const open = recordView();
    selectionTool()?.clearSelection();
    if (open) move(open);
  };
  field.addEventListener("input", () => recordView()?.search.setQuery(field.value));
  field.addEventListener("keydown", async (event) => {
    if (event.key !== "Enter" && event.key !== "Escape") return;
    // A search field would otherwise empty itself on Escape.
    event.preventDefault();
    const searched = recordView();
    if (event.key === "Escape") return searched?.focus();
    if (searched?.search.hasFailed) searched.search.setQuery(field.value);
    if (searched?.search.pending) await searched.search.pending;
    // With nothing found the focus stays, or a correction would be taken for commands.
    if (searched === recordView() && searched?.found.length)
      go((open) => open.step(event.shiftKey ? -1 : 1))();
    else if (!field.value) recordView()?.focus();
  });
  const filters = find("#filters", HTMLDialogElement);
  filters.addEventListener("close", () => recordView()?.focus());
  return {
    next: {
      keys: ["J"],
      listed: "J K",
      help: "Next or previous passage",
      run: go((view) => view.step(1)),
      repeats: true,
    },
    previous: { keys: ["K"], run: go((view) => view.step(-1)), repeats: true },
    order: {
      keys: ["T"],
      help: "Passages by date, or the best first",
      run: go((view) => view.toggleOrder()),
    },
    nextNote: {
      keys: ["."],
      listed: ", .",
      help: "Previous or next note",
      run: go((view) => view.stepNote(1)),
      repeats: true,
    },
    previousNote: { keys: [","], run: go((view) => view.stepNote(-1)), repeats: true },
    gap: { keys: ["G"], help: "Unfold the nearest gap", run: () => recordView()?.unfoldGap() },
    note: { keys: ["O"], help: "Unfold this note", run: () => recordView()?.unfoldNote() },
    full: {
      keys: ["F"],
      help: "Full text, or the evidence alone",
      run: () => recordView()?.toggleFullText(),
    },
    repeats: { keys: ["R"], help: "Show or fold repeated text", run: () => recordView()?.toggleRepeats() },
    more: {
      keys: ["+", "="],
      listed: "+ −",
      help: "Highlight more or less",
      run: go((view) => view.changeAmount(1)),
    },
    hits: {
      keys: ["H"],
      help: "List the other keyword hits",
      applies: () => Boolean(recordView()?.evidence.furtherHits.length),
      run: go((view) => view.toggleHits()),
    },
    less: { keys: ["-"], run: go((view) => view.changeAmount(-1)) },
    find: {
      keys: ["/", "Ctrl+F"],
      help: "Search; Enter goes to the next match",
      run: () => (field.focus(), field.select()),
    },
    original: {
      keys: ["Shift+O"],
      help: "Open this page of the original file",
      run: () => recordView()?.openOriginal(),
    },
    filter: {
      keys: ["L"],
      help: "Limit to some note types or dates",
      run: () => recordView() && filters.showModal(),
    },
    clear: {
      keys: ["Escape"],
      listed: "Esc",
      help: "End the selection, then the search",
      run: () =>
        selectionTool()?.selected().length
          ? selectionTool()?.clearSelection()
          : recordView()?.search.setQuery((field.value = "")),
    },
    help: { keys: ["?"], help: "This list", run: () => find("#help", HTMLDialogElement).showModal() },
  };
}

/**
 * @param {{queue: Pick<WorkQueue, "isEditable" | "acceptsKey">, open: {selectionTool: SelectionTool | undefined, undoStack: UndoStack} | null}} screen
 * @returns {Commands}
 */
export function markingCommands(screen) {
  const selectionTool = () => (screen.queue.isEditable ? screen.open?.selectionTool : undefined);
  const toolForKey = () => (screen.queue.acceptsKey() ? selectionTool() : undefined);
  const undoStack = () => (screen.queue.isEditable ? screen.open?.undoStack : undefined);
  /** @type {(key: string, unit: "word" | "sentence", direction: 1 | -1, text?: Partial<Command>) => Command} */
  const arrow = (key, unit, direction, text) => ({
    keys: [key],
    run: () => (
      getSelection()?.removeAllRanges(),
      selectionTool()?.cursor.move(unit, direction, key.includes("Shift"))
    ),
    // Up and down scroll, as anywhere, until there is a cursor.
    applies: () => unit === "word" || key.includes("Shift") || Boolean(selectionTool()?.cursor.place),
    repeats: true,
    ...text,
  });
  /** @type {(key: string, side: "start" | "end", direction: 1 | -1, text?: Partial<Command>) => Command} */
  const resize = (key, side, direction, text) => ({
    keys: [key],
    run: () => selectionTool()?.resize(side, direction),
    repeats: true,
    ...text,
  });
  return {
    confirm: { keys: ["E"], help: "Confirm the passage as evidence", run: () => toolForKey()?.confirm() },
    reject: { keys: ["X"], help: "Reject the passage", run: () => toolForKey()?.reject() },
    rejectEverywhere: {
      keys: ["Shift+X"],
      help: "Reject its sentence in all records, if patients share it",
      applies: () => find("#reader").dataset.task !== "preview",
      run: () => toolForKey()?.rejectEverywhere(),
    },
    support: {
      keys: ["Shift+E"],
      help: "Say which answer the underlining supports; again for the next",
      run: () => toolForKey()?.cycleSupportedChoice(),
    },
    right: arrow("Right", "word", 1, { listed: "← →", help: "Move the cursor by a word" }),
    left: arrow("Left", "word", -1),
    down: arrow("Down", "sentence", 1, { listed: "↑ ↓", help: "Then by a sentence" }),
    up: arrow("Up", "sentence", -1),
    selectRight: arrow("Shift+Right", "word", 1, { listed: "Shift+arrow", help: "Select more or less" }),
    selectLeft: arrow("Shift+Left", "word", -1),
    selectDown: arrow("Shift+Down", "sentence", 1),
    selectUp: arrow("Shift+Up", "sentence", -1),
    underline: { keys: ["M"], help: "Underline the selection", run: () => toolForKey()?.underline() },
    sentence: {
      keys: ["S"],
      help: "Underline its whole sentence",
      run: () => toolForKey()?.underlineSentence(),
    },
    endLater: resize("]", "end", 1, { listed: "[ ]", help: "Move an underlining's end" }),
    endEarlier: resize("[", "end", -1),
    startLater: resize("}", "start", 1, { listed: "{ }", help: "Move its start" }),
    startEarlier: resize("{", "start", -1),
    remove: {
      keys: ["Delete", "Backspace"],
      help: "Remove it, or the selected words from it",
      run: () => selectionTool()?.remove(),
    },
    undo: {
      keys: ["Z", "Ctrl+Z"],
      listed: "Z Shift+Z",
      help: "Undo or redo",
      run: () => (clearTransientAlert(), undoStack()?.undo()),
    },
    redo: { keys: ["Shift+Z", "Ctrl+Shift+Z", "Ctrl+Y"], run: () => undoStack()?.redo() },
  };
}
