/** Marking with a mouse or a finger, and the buttons that act on the selection. */

/** @import {SelectionTool} from "./selection-tool.js" */
import { find, findAll } from "../dom.js";
import { overlapsAny } from "./places.js";

export class PointerInput {
  /** @type {SelectionTool | null} */
  #selectionTool = null;
  #wantsPopover = false;
  #isDragging = false;
  #isTouch = false;
  #popover = find("#popover");

  /**
   * @param {boolean} underlinesOnRelease false on a question's review screen. Reviewers select text for other
   *   reasons too, and a finger adjusts its selection after lifting, so those get buttons instead.
   */
  constructor(underlinesOnRelease) {
    const pane = find("#text");
    pane.addEventListener("pointerdown", (event) => {
      this.#isTouch = event.pointerType !== "mouse";
      this.#isDragging = !this.#isTouch && event.button === 0;
      if (this.#isDragging) this.#selectionTool?.cursor.set(null);
    });
    document.addEventListener("pointerup", (event) => {
      if (!this.#isDragging) return;
      this.#isDragging = false;
      const isSelected = Boolean(this.#selectionTool?.selected().length);
      if (isSelected && event.altKey) this.#selectionTool?.remove();
      else if (isSelected && underlinesOnRelease) this.#selectionTool?.underline();
      else if (!isSelected) return this.#press(event);
      this.#updatePopover(!underlinesOnRelease && !event.altKey);
    });
    pane.addEventListener("click", (event) => this.#isTouch && this.#press(event));
    pane.addEventListener("scroll", () => this.#updatePopover(), { passive: true });
    document.addEventListener("selectionchange", () => {
      if (!this.#isDragging) this.#updatePopover(this.#wantsPopover || !getSelection()?.isCollapsed);
    });
    document.addEventListener("keyup", () => this.#updatePopover(false));
    // Pressing a button must not clear the selection that it acts on.
    this.#popover.addEventListener("mousedown", (event) => event.preventDefault());
    this.#popover.addEventListener("click", () =>
      // After the button's command, which the document runs.
      setTimeout(() => (this.#selectionTool?.clearSelection(), this.#updatePopover())),
    );
  }

  /** @param {SelectionTool | null} selectionTool */
  setTool(selectionTool) {
    if (selectionTool === this.#selectionTool) return;
    getSelection()?.removeAllRanges();
    this.#selectionTool = selectionTool;
    this.#updatePopover(false);
  }

  /** @param {MouseEvent} event a click or a tap that selected nothing */
  #press({ target, clientX, clientY }) {
    const selectionTool = this.#selectionTool;
    const point =
      target instanceof Element &&
      target.closest(".block") &&
      selectionTool?.recordView.textView.placeAt(clientX, clientY);
    if (!selectionTool || !point) return (selectionTool?.cursor.set(null), this.#updatePopover(false));
    const isThere = overlapsAny([point]);
    const [underlining, passage] = [
      selectionTool.recordView.marks.underlinings.find(isThere),
      selectionTool.recordView.listed.find(isThere),
    ];
    if (passage) selectionTool.recordView.setCurrent(passage);
    if (this.#isTouch && (selectionTool.cursor.place || !underlining)) selectionTool.cursor.tap(point);
    selectionTool.activate(underlining ?? null);
    this.#updatePopover(this.#isTouch || Boolean(underlining));
  }

  #updatePopover(wantsPopover = this.#wantsPopover) {
    this.#wantsPopover = wantsPopover;
    const selected = (wantsPopover && this.#selectionTool?.selected()) || [];
    const active = wantsPopover && this.#selectionTool?.activeUnderlining();
    const last = selected.at(-1) ?? active;
    const rect = last && this.#selectionTool?.recordView.textView.rectOf({ ...last, start: last.end - 1 });
    this.#popover.hidden = !rect;
    // Beside the selection, the buttons would cover the next word to tap.
    this.#popover.classList.toggle("docked", this.#isTouch);
    const hint = !rect ? "idle" : selected.length ? "selection" : "underlining";
    for (const each of findAll("[data-hint]", HTMLElement)) each.hidden = each.dataset.hint !== hint;
    if (!rect) return;
    const states = {
      selection: selected.length > 0,
      underlining: Boolean(active),
      whole: !selected.length,
      choices: Boolean(active && this.#selectionTool?.hasChoices),
    };
    for (const button of findAll("[data-for]", HTMLElement, this.#popover))
      button.hidden = !states[/** @type {keyof typeof states} */ (button.dataset.for)];
    const left = Math.max(8, Math.min(rect.left, innerWidth - this.#popover.offsetWidth - 16));
    Object.assign(this.#popover.style, { left: `${left}px`, top: `${rect.bottom + 10}px` });
  }
}
