/** Ticks beside the scroll bar, where the marks are. */

/** @import {TextView} from "./text-view.js" */
/** @import {Place} from "./types.js" */
import { find, findAll } from "../dom.js";

// Blocks change height as they are first laid out, which is not worth following frame by frame.
const SETTLE_MILLISECONDS = 120;

export class ScrollMap {
  /** @type {Record<string, Place[]>} */
  #marks = {};
  /** @type {Set<string>} */
  #stale = new Set();
  #timer = 0;
  #frame = 0;
  #svg = find("#map", SVGSVGElement);
  #pane = find("#text");
  #resizes = new ResizeObserver(() => this.drawOnceSettled());
  #view;

  /** @param {TextView} view */
  constructor(view) {
    this.#view = view;
    this.#resizes.observe(view.content);
    this.drawOnceSettled();
    for (const path of findAll("path", SVGPathElement, this.#svg)) path.removeAttribute("d");
    this.#svg.onclick = ({ clientY }) => {
      const { top, height } = this.#svg.getBoundingClientRect();
      this.#pane.scrollTop = ((clientY - top) / height) * this.#pane.scrollHeight - height / 3;
    };
  }

  /** @param {Record<string, Place[]>} marks by the name of their path */
  show(marks) {
    Object.assign(this.#marks, marks);
    for (const name in marks) this.#stale.add(name);
    // In the frame that paints the marks themselves, since each frame costs.
    cancelAnimationFrame(this.#frame);
    if (!this.#timer) this.#frame = requestAnimationFrame(() => this.#draw());
  }

  close() {
    clearTimeout(this.#timer);
    cancelAnimationFrame(this.#frame);
    this.#resizes.disconnect();
  }

  drawOnceSettled() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => ((this.#timer = 0), this.show(this.#marks)), SETTLE_MILLISECONDS);
  }

  #draw() {
    const paths = Array.from(this.#stale, (name) => {
      const height = this.#pane.scrollHeight;
      const depths = this.#marks[name].flatMap((place) => this.#view.estimateTop(place) ?? []);
      const ticks = new Set(depths.map((depth) => `M0 ${(depth / height).toFixed(3)}h1`));
      return [name, [...ticks].join("")];
    });
    for (const [name, ticks] of paths)
      find(`[data-name=${name}]`, SVGPathElement, this.#svg).setAttribute("d", ticks);
    this.#stale.clear();
  }
}
