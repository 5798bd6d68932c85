/** Saves a draft soon after each change, one request at a time, and tries again after a failure. */

import { hasStatus } from "../api.js";

const DEBOUNCE_MILLISECONDS = 700;

/** Dispatches "change" when the save state may have changed, and "refused" for a refused draft. */
export class DraftSaver extends EventTarget {
  /** Why the draft could not be saved, if it could not. @type {unknown} */
  failure = null;
  #saving = Promise.resolve();
  #timer = 0;
  #draft;

  /** @param {{differs: boolean, save: () => Promise<void>}} draft `differs` from what the server has */
  constructor(draft) {
    super();
    this.#draft = draft;
  }

  /** After a failure the server may hold either the old draft or the new. */
  get isUnsaved() {
    return Boolean(this.failure) || this.#draft.differs;
  }

  /** Resolves when the server has the draft. */
  flush() {
    const save = async () => {
      if (!this.isUnsaved) return;
      try {
        await this.#draft.save();
        this.failure = null;
        this.changed();
      } catch (error) {
        this.failure = error;
        if (!hasStatus(error, 400) && !hasStatus(error, 409)) this.changed();
        // What was refused would be refused again.
        else for (const type of ["refused", "change"]) this.dispatchEvent(new Event(type));
        throw error;
      }
    };
    return (this.#saving = this.#saving.then(save, save));
  }

  changed() {
    clearTimeout(this.#timer);
    // A failure is kept for the save state to show.
    this.#timer = setTimeout(
      () => this.flush().catch(() => {}),
      DEBOUNCE_MILLISECONDS * (this.failure ? 3 : 1),
    );
    this.dispatchEvent(new Event("change"));
  }
}
