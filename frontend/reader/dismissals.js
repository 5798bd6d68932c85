/** Rejecting a sentence that patients' notes share, for all of a question's records. */

/** @import {StoredPlace} from "./types.js" */
/** @import {UndoStack} from "./undo-stack.js" */
import { call } from "../api.js";
import { showAlert } from "./frame.js";

/**
 * The server goes first, since it refuses a sentence that no other patient has.
 * @param {number} assignment
 * @param {StoredPlace} place
 * @param {UndoStack} undoStack
 * @param {() => void} rejectHere undone along with it
 */
export async function dismissSentence(assignment, { note, start }, undoStack, rejectHere) {
  const send = () => call("POST", `assignments/${assignment}/dismissals/`, { note, start });
  let [latest, isDismissed] = [send(), true];
  await latest;
  const change = (/** @type {boolean} */ dismissed) => {
    if (dismissed === isDismissed) return;
    isDismissed = dismissed;
    latest = dismissed
      ? latest.then(send, send)
      : latest.then(({ id }) => call("DELETE", `dismissals/${id}/`));
    latest.catch(showAlert);
  };
  const { depth } = undoStack;
  undoStack.perform({ apply: () => change(true), revert: () => change(false) });
  rejectHere();
  undoStack.joinSince(depth);
  showAlert(
    "That sentence is no longer evidence for this question in any record. Undo brings it back.",
    "good transient",
  );
}
