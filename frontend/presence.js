/** Keeps someone who is reading signed in, and covers the page, without leaving it, once they are not. */

import { call, hasStatus } from "./api.js";

const CHECKS_IN_THE_LIMIT = 15;
const COVERED_MILLISECONDS = 1500;

/** @param {HTMLDialogElement} cover */
export async function watchPresence(cover) {
  const interval = (1000 * Number(cover.dataset.seconds)) / CHECKS_IN_THE_LIMIT;
  let isSignedOut = false;
  cover.addEventListener("close", () => isSignedOut && cover.showModal());
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, isSignedOut ? COVERED_MILLISECONDS : interval));
    try {
      // What is on the page is for the person who opened it.
      isSignedOut = String((await call("GET", "me/")).id) !== cover.dataset.user;
    } catch (error) {
      isSignedOut ||= hasStatus(error, 401);
    }
    if (isSignedOut) cover.showModal();
    else cover.close();
  }
}
