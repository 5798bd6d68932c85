/** The notes on a time axis. A bar's height shows how much evidence the note holds. */

/** @import {Chart} from "./chart.js" */
/** @import {Place} from "./types.js" */
import { count, element, find } from "../dom.js";

const MOST_YEARS = 12;
const UNDATED_SHARE = 0.08;

export class Timeline {
  /** Each note's position on the axis, from 0 to 1. @type {number[]} */
  #xs;
  #chart;
  #svg = find("#timeline svg", SVGSVGElement);

  /**
   * @param {Chart} chart
   * @param {(index: number) => void} onChoose
   */
  constructor(chart, onChoose) {
    this.#chart = chart;
    const times = chart.notes.map((note) => Date.parse(note.date)).filter(Number.isFinite);
    const [first, last, undated] = [times[0], times[times.length - 1], chart.notes.length - times.length];
    // Undated notes come last, evenly spaced after the axis.
    const axis = !times.length ? 0 : undated ? 1 - UNDATED_SHARE : 1;
    const xOf = (/** @type {number} */ time) => axis * (last > first ? (time - first) / (last - first) : 0.5);
    this.#xs = chart.notes.map((_, i) =>
      i < times.length ? xOf(times[i]) : axis + ((1 - axis) * (i + 1 - times.length)) / undated,
    );

    const [from, to] = [first, last].map((time) => new Date(time).getUTCFullYear());
    const labels = [];
    for (let year = from + 1; year <= to; year += Math.ceil((to - from) / MOST_YEARS))
      labels.push(label(String(year), xOf(Date.parse(String(year).padStart(4, "0")))));
    if (times.length && labels.length < 2)
      labels.splice(0, 1, label(chart.notes[0].date, 0), label(chart.notes[times.length - 1].date, axis));
    find("#years").replaceChildren(...labels);
    const index = Date.parse(chart.indexDate ?? "");
    this.#draw("index-date", first <= index && index <= last ? [[xOf(index), 1]] : []);

    const box = find("#timeline");
    box.hidden = chart.notes.length < 2;
    box.ariaLabel = `Timeline of ${count(chart.notes.length, "note")}`;
    box.onclick = (event) => onChoose(this.#nearest(event));
    box.onpointermove = (event) => (box.title = chart.title(this.#nearest(event)));
  }

  /**
   * @param {Place[]} evidence
   * @param {(index: number) => boolean} isKept by the filters
   */
  show(evidence, isKept) {
    const amounts = this.#chart.notes.map(() => 0);
    for (const { index, start, end } of evidence) amounts[index] += end - start;
    const most = amounts.reduce((a, b) => Math.max(a, b), 1);
    const kept = this.#xs.flatMap((x, i) => (isKept(i) ? [[x, amounts[i]]] : []));
    this.#draw(
      "notes",
      kept.map(([x]) => [x, 0.2]),
    );
    this.#draw(
      "amounts",
      kept.filter(([, amount]) => amount).map(([x, amount]) => [x, 0.35 + (0.65 * amount) / most]),
    );
  }

  /** @param {number | undefined} index the note being read */
  setCurrent(index) {
    this.#draw("here", index === undefined ? [] : [[this.#xs[index], 1]]);
  }

  /**
   * @param {string} name
   * @param {number[][]} bars each a position and a height
   */
  #draw(name, bars) {
    const path = bars.map(([x, height]) => `M${x.toFixed(4)} 1v${-height.toFixed(2)}`).join("");
    find(`.${name}`, SVGPathElement, this.#svg).setAttribute("d", path);
  }

  /** @param {MouseEvent} event */
  #nearest({ clientX }) {
    const { left, width } = this.#svg.getBoundingClientRect();
    const distances = this.#xs.map((x) => Math.abs(x - (clientX - left) / width));
    return distances.reduce((best, distance, i) => (distance < distances[best] ? i : best), 0);
  }
}

/**
 * @param {string} text
 * @param {number} x
 */
function label(text, x) {
  const made = element("span", {}, text);
  made.style.setProperty("--x", `${100 * x}%`);
  return made;
}
