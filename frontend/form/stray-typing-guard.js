/**
 * Someone who believes that they are in a field types words, and here letters are commands. A run of quick
 * keys that turns out to be words is undone, and the rest of it is ignored.
 */

/** @import {UndoStack} from "../reader/undo-stack.js" */
import { find, findAll } from "../dom.js";
import { showAlert } from "../reader/frame.js";
import { isField } from "../reader/keys.js";

const PAUSE_MILLISECONDS = 350;

/** The guard must be created before the keys are bound, so that it gets each key first. */
export class StrayTypingGuard {
  /** The characters since the last pause. */
  #run = "";
  #lastAt = 0;
  #isWords = false;
  /** @type {{undoStack: UndoStack | undefined, depth: number}} */
  #before = { undoStack: undefined, depth: 0 };

  /** @param {() => UndoStack | undefined} undoStack */
  constructor(undoStack) {
    document.addEventListener("keydown", (event) => {
      if (isField(event.target) || document.querySelector("dialog[open]")) return this.#pause();
      if (hasModifier(event) || event.key === "Shift") return;
      if (event.timeStamp - this.#lastAt > PAUSE_MILLISECONDS || (!this.#isWords && event.key.length > 1)) {
        [this.#run, this.#isWords] = ["", false];
        this.#before = { undoStack: undoStack(), depth: undoStack()?.depth ?? 0 };
      }
      this.#lastAt = event.timeStamp;
      if (event.key.length === 1) this.#run += event.key;
      if (!this.#isWords) return;
      event.preventDefault();
      event.stopImmediatePropagation();
    });
    addEventListener("pointerdown", () => this.#pause());
    addEventListener("keydown", (event) => {
      if (
        event.key.length === 1 &&
        !hasModifier(event) &&
        this.#run &&
        this.#readsAsWords(event.defaultPrevented)
      )
        this.#stop(undoStack());
    });
  }

  /** Whether the key just pressed came straight after another character. */
  get isMidRun() {
    return this.#run.length > 1;
  }

  #pause() {
    [this.#run, this.#lastAt] = ["", 0];
  }

  /** @param {boolean} wasCommand whether the last key ran a command */
  #readsAsWords(wasCommand) {
    const run = this.#run.toLowerCase();
    // Y and N are no command on some questions, but a quick reviewer may press one too many.
    if (!wasCommand && /(?![yn])\p{L}$|\p{L}{2} $/u.test(run)) return true;
    // Nobody answers and changes the view in two ways without a look in between.
    return /[ynuv]/.test(run) && new Set(run.match(/[cfglmorst]/g)).size > 1;
  }

  /** @param {UndoStack | undefined} undoStack */
  #stop(undoStack) {
    this.#isWords = true;
    for (const dialog of findAll("dialog", HTMLDialogElement, find("#reader"))) dialog.close();
    find("#text").focus({ preventScroll: true });
    while (undoStack && undoStack === this.#before.undoStack && undoStack.depth > this.#before.depth)
      undoStack.undo();
    showAlert(
      "That looked like typing, so it answered nothing. Press C to comment, or ? for the keys.",
      "bad transient",
    );
  }
}

/** @param {KeyboardEvent} event */
function hasModifier({ ctrlKey, metaKey, altKey }) {
  return ctrlKey || metaKey || altKey;
}
