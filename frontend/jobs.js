/** A running job's progress bar. The page reloads when the job ends. */

import { call } from "./api.js";
import { explain, find, findAll } from "./dom.js";

const POLL_MILLISECONDS = 600;

/**
 * @typedef {object} Job
 * @property {string} state
 * @property {string} stage
 * @property {number} done
 * @property {number} total
 * @property {boolean} cancel_requested
 * @property {boolean} lacks_worker
 * @property {string} message
 */

export function followJobs() {
  const cards = findAll("[data-job]", HTMLElement);
  // A whole form in training has many cards, which together ask no more often than three.
  for (const card of cards) follow(card, POLL_MILLISECONDS * Math.max(1, cards.length / 3));
}

/**
 * @param {HTMLElement} card
 * @param {number} pause milliseconds between requests
 */
async function follow(card, pause) {
  const path = `jobs/${card.dataset.job}/`;
  const stage = find(".stage", HTMLElement, card);
  const bar = find("progress", HTMLProgressElement, card);
  const showFailure = (/** @type {unknown} */ error) => stage.replaceChildren(...explain(error));
  find("button", HTMLButtonElement, card).onclick = () => call("POST", `${path}cancel/`).catch(showFailure);
  for (;;) {
    try {
      /** @type {Job} */
      const job = await call("GET", path);
      if (job.state !== "queued" && job.state !== "running") return location.reload();
      if (stage.textContent !== describe(job)) stage.textContent = describe(job);
      const isStuck = job.lacks_worker || job.message !== "";
      stage.classList.toggle("bad", isStuck);
      if (job.total || isStuck) bar.value = job.done / (job.total || 1);
      else bar.removeAttribute("value");
    } catch (error) {
      showFailure(error);
    }
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}

/** @param {Job} job */
function describe(job) {
  if (job.message) return job.message;
  if (job.lacks_worker) return "No worker is running. The job goes on when the server's operator starts one.";
  if (job.cancel_requested) return "Stopping…";
  return `${job.stage || (job.state === "queued" ? "Waiting for a worker" : "Starting")}…`;
}
