/** Underlining with a mouse or a finger. */

/** @import {Desk} from "./desk.js" */
/** @import {Place} from "./types.js" */
/** @import {Underliner} from "./underliner.js" */
import { find } from "../dom.js";
import { overlap } from "./places.js";

export class Pointing {
  /** @type {{desk: Desk, underliner: Underliner} | null} */
  target = null;
  /** The underlining that was clicked. @type {Place[]} */
  #clicked = [];
  #dragging = false;
  #popover = find("#popover");

  /**
   * @param {boolean} atOnce whether releasing the mouse underlines. Reviewers select text for other
   *   reasons too, and a finger adjusts its selection after lifting, so those get a button instead.
   */
  constructor(atOnce) {
    const pane = find("#text");
    pane.addEventListener("pointerdown", (event) => {
      this.#dragging = event.pointerType === "mouse" && event.button === 0;
      this.#clicked = [];
    });
    document.addEventListener("pointerup", () => {
      if (!this.#dragging) return;
      this.#dragging = false;
      if (atOnce) this.underline();
      this.#offer();
    });
    pane.addEventListener("click", (event) => this.#click(event));
    pane.addEventListener("scroll", () => this.#offer(), { passive: true });
    document.addEventListener("selectionchange", () => this.#offer());
    // Pressing the button must not clear the selection that it acts on.
    this.#popover.addEventListener("mousedown", (event) => event.preventDefault());
  }

  underline() {
    const places = this.#selected();
    if (!places.length) return;
    this.dismiss();
    this.target?.underliner.add(places);
  }

  remove() {
    const current = this.target?.desk.current;
    const places = [this.#selected(), this.#clicked, current ? [current] : []].find((each) => each.length);
    this.dismiss();
    this.target?.underliner.removeAt(places ?? []);
  }

  dismiss() {
    this.#clicked = [];
    getSelection()?.removeAllRanges();
    this.#popover.hidden = true;
  }

  /** @param {MouseEvent} event */
  #click({ target }) {
    if (!this.target || !(target instanceof Element) || !target.matches(".underlining")) return;
    const range = new Range();
    range.selectNodeContents(target);
    this.#clicked = this.target.desk.view.placesIn(range);
    this.#offer();
  }

  #selected() {
    const selection = getSelection();
    if (!this.target || !selection || selection.isCollapsed) return [];
    const places = this.target.desk.view.placesIn(selection.getRangeAt(0));
    return places.filter((place) => place.start < place.end);
  }

  #offer() {
    const selected = this.#dragging ? [] : this.#selected();
    const places = selected.length ? selected : this.#clicked;
    const last = places.at(-1);
    const rect = last && this.target?.desk.view.rectOf({ ...last, start: last.end - 1 });
    this.#popover.hidden = !rect;
    if (!rect) return;
    const underlined = this.target?.underliner
      .all()
      .some((old) => places.some((place) => overlap(old, place)));
    find("[data-do=underline]").hidden = !selected.length;
    find("[data-do=remove]").hidden = !underlined;
    const left = Math.min(rect.left, innerWidth - this.#popover.offsetWidth - 16);
    Object.assign(this.#popover.style, { left: `${left}px`, top: `${rect.bottom + 10}px` });
  }
}
