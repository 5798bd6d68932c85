/** How long someone has really spent on the open record. */

const IDLE_MILLISECONDS = 60_000;

export class ActivityTimer {
  #last = performance.now();
  #total = 0;

  constructor() {
    for (const type of ["keydown", "pointerdown", "pointermove", "wheel"]) {
      document.addEventListener(type, () => this.#tick(true), { passive: true, capture: true });
    }
    document.addEventListener("visibilitychange", () => this.#tick(document.hidden));
  }

  restart() {
    this.#last = performance.now();
    this.#total = 0;
  }

  /** Time in a hidden tab does not count, and a pause counts for a minute at most. */
  get seconds() {
    return Math.min(86_400, Math.round(this.#total / 100) / 10);
  }

  /** @param {boolean} wasVisible */
  #tick(wasVisible) {
    const now = performance.now();
    if (wasVisible) this.#total += Math.min(now - this.#last, IDLE_MILLISECONDS);
    this.#last = now;
  }
}
