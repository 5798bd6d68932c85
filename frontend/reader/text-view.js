/** A record's notes in the scrolling pane, the marks on them, and where a place is drawn. */

/** @import {Block} from "./block.js" */
/** @import {Chart} from "./chart.js" */
/** @import {Folding} from "./folding.js" */
/** @import {Actions} from "./note-view.js" */
/** @import {Place} from "./types.js" */
import { arrange, element, findAll } from "../dom.js";
import { NoteView, foldedNotes } from "./note-view.js";
import { countWhile, overlap } from "./places.js";

// A note's heading covers this much of the pane's top.
const HEADING = 40;
// With more blocks shown than this, putting them all on the page would slow a change of question.
const MANY_BLOCKS = 300;
const NEIGHBOURS = 3;

export class TextView {
  /** The shown blocks, in reading order. @type {Block[]} */
  blocks = [];
  content = element("div", { className: "text-content" });
  /** Whether only the notes near the view are put on the page, where there are many blocks. */
  defersNotes = false;
  /** @type {NoteView[]} */
  #notes = [];
  /** @type {NoteView[]} */
  #shown = [];
  /** Each way in which a note has been folded, for going back to it. @type {Map<string, NoteView>} */
  #built = new Map();
  #isDrawing = false;
  /** @type {Map<string, Place[]>} */
  #marks = new Map();
  /** @type {Map<string, Block[]>} */
  #marked = new Map();
  #pane;
  #chart;
  #actions;

  /**
   * @param {HTMLElement} pane
   * @param {Chart} chart
   * @param {Actions} actions
   */
  constructor(pane, chart, actions) {
    this.#pane = pane;
    this.#chart = chart;
    this.#actions = actions;
    pane.replaceChildren(this.content);
    pane.scrollTop = 0;
  }

  /**
   * Only the notes that have changed are made anew.
   * @param {Folding} folding
   * @param {Place | null} keep stays where it is on the screen
   * @param {() => void} [setMarks] what it sets is painted once, on the text that is then shown
   */
  draw(folding, keep, setMarks) {
    const top = keep && this.rectOf(keep)?.top;
    this.#isDrawing = true;
    setMarks?.();
    this.#isDrawing = false;
    /** @type {(NoteView | number[])[]} */
    const parts = [];
    this.#chart.notes.forEach((_, index) => {
      const [shown, last] = [folding.shownIn(index), parts.at(-1)];
      if (!shown) return Array.isArray(last) ? last.push(index) : parts.push([index]);
      const key = `${index} ${shown.map(({ start, end }) => `${start}-${end}`)}`;
      this.#notes[index] = this.#built.get(key) ?? new NoteView(this.#chart, index, shown, this.#actions);
      this.#built.set(key, this.#notes[index]);
      parts.push(this.#notes[index]);
    });
    this.#shown = parts.flatMap((part) => (Array.isArray(part) ? [] : part));
    this.blocks = this.#shown.flatMap((note) => note.blocks);
    for (const kind of this.#marks.keys()) this.#distributeMarks(kind);
    for (const block of this.blocks) block.paint();
    for (const note of this.#shown) {
      if (this.defersNotes && this.blocks.length > MANY_BLOCKS) note.renderOnceNear();
      else note.render();
    }
    arrange(
      this.content,
      parts.map((part) =>
        Array.isArray(part) ? foldedNotes(this.#chart, part, this.#actions) : part.element,
      ),
    );
    if (top && this.#blocksAt(keep).length) this.#putAt(keep, top);
  }

  /** @param {Record<string, Place[]>} marks by the class that they are painted with */
  setMarks(marks) {
    const touched = Object.entries(marks).flatMap(([kind, places]) => {
      this.#marks.set(kind, places);
      return this.#isDrawing ? [] : this.#distributeMarks(kind);
    });
    for (const block of touched) block.paint();
  }

  /**
   * The text that a range covers, a place for each unbroken span. Folded text is not covered.
   * @param {Range} range
   */
  placesIn(range) {
    /** @type {Place[]} */
    const places = [];
    const blocks = this.blocks.filter(({ element }) => element.parentNode);
    const first = countWhile(
      blocks,
      ({ element }) => range.comparePoint(element, element.childNodes.length) < 0,
    );
    for (const block of blocks.slice(first)) {
      if (!range.intersectsNode(block.element)) break;
      const [place, last] = [block.placeOf(range), places.at(-1)];
      if (last?.index === place.index && last.end === place.start) last.end = place.end;
      else places.push(place);
    }
    return places;
  }

  /**
   * The character at a point on the screen.
   * @param {number} x
   * @param {number} y
   */
  placeAt(x, y) {
    const caret = document.caretPositionFromPoint(x, y);
    if (!caret) return null;
    const range = new Range();
    range.setStart(caret.offsetNode, caret.offset);
    range.collapse(true);
    const [place] = this.placesIn(range);
    if (!place) return null;
    // The caret falls on whichever side of the character is nearer.
    const [before, after] = [place.start - 1, place.start].map((start) => ({
      ...place,
      start,
      end: start + 1,
    }));
    const rect = this.rectOf(before);
    const isBefore = rect && rect.left <= x && x <= rect.right && rect.top - 6 <= y && y <= rect.bottom + 6;
    return isBefore || !this.rectOf(after) ? before : after;
  }

  /** @param {Place} place where its first shown character is drawn */
  rectOf(place) {
    const [block] = this.#blocksAt(place);
    if (!block) return null;
    this.#notes[place.index].render();
    const [range, start] = [new Range(), Math.max(place.start, block.place.start)];
    range.setStart(...block.pointAt(start));
    range.setEnd(...block.pointAt(start + 1));
    return range.getBoundingClientRect();
  }

  /** @param {Place} place */
  estimateTop(place) {
    const [block] = this.#blocksAt(place);
    return block ? this.#notes[place.index].estimateTop(block, place) : null;
  }

  /** @param {Place} place */
  inView(place) {
    const [rect, pane] = [this.rectOf(place), this.#pane.getBoundingClientRect()];
    return Boolean(rect && rect.top > pane.top + HEADING / 2 && rect.bottom < pane.bottom - 2 * HEADING);
  }

  /** @param {number} index */
  isNoteInView(index) {
    const [note, pane] = [
      this.#notes[index]?.element.getBoundingClientRect(),
      this.#pane.getBoundingClientRect(),
    ];
    return Boolean(note && note.bottom > pane.top + HEADING && note.top < pane.bottom - HEADING);
  }

  /** @param {Place} place whether it is within a screen of the pane */
  isNear(place) {
    const [rect, pane] = [this.rectOf(place), this.#pane.getBoundingClientRect()];
    return Boolean(rect && rect.top > pane.top - pane.height && rect.top < pane.bottom + pane.height);
  }

  /** @param {Place} place */
  isAbove(place) {
    return (this.rectOf(place)?.top ?? Infinity) <= this.#pane.getBoundingClientRect().top + HEADING / 2;
  }

  /** The first block in view or, failing that, the last above it. */
  firstInView() {
    const top = this.#pane.getBoundingClientRect().top + HEADING;
    // Asking where a block is has its note laid out, which asking where the note is does not.
    const above = countWhile(this.blocks, (block) => {
      const note = this.#notes[block.place.index].element.getBoundingClientRect();
      if (note.top < top && top < note.bottom) this.#notes[block.place.index].render();
      return note.bottom <= top || (note.top < top && block.element.getBoundingClientRect().bottom <= top);
    });
    return (this.blocks[above] ?? this.blocks.at(-1))?.place ?? null;
  }

  /**
   * @param {Place} place
   * @param {boolean} isRedrawn then the notes' heights are estimates, and what seems in view may not stay so
   */
  scrollTo(place, isRedrawn = false) {
    const pane = this.#pane.getBoundingClientRect();
    if (isRedrawn || !this.isNoteInView(place.index) || !this.inView(place))
      this.#putAt(place, pane.top + pane.height / 3);
  }

  /** The first note in view, unless only its last lines are. */
  noteInView() {
    const [first, pane] = [this.firstInView()?.index, this.#pane.getBoundingClientRect()];
    const rect = this.#notes[first ?? -1]?.element.getBoundingClientRect();
    const isEnding = rect && rect.top < pane.top && rect.bottom < pane.top + pane.height / 3;
    const next = isEnding && this.blocks.find(({ place }) => place.index > (first ?? 0));
    return next && this.isNoteInView(next.place.index) ? next.place.index : first;
  }

  /** @param {number} index */
  scrollToNote(index) {
    this.#renderAround(index);
    this.#notes[index].element.scrollIntoView({ block: "start" });
  }

  /** @param {Place | null} place with none, the top of the pane */
  foldNearest(place) {
    const y = (place && this.rectOf(place)?.bottom) ?? this.#pane.getBoundingClientRect().top + HEADING;
    const folds = findAll(".fold", HTMLButtonElement, this.content);
    const above = countWhile(folds, (fold) => fold.getBoundingClientRect().top < y);
    const distance = (/** @type {Element} */ fold) => Math.abs(fold.getBoundingClientRect().top - y);
    return folds
      .slice(Math.max(0, above - (place ? 1 : 0)), above + 1)
      .sort((a, b) => distance(a) - distance(b))[0];
  }

  /**
   * @param {Place} place
   * @param {number} top
   */
  #putAt(place, top) {
    this.#renderAround(place.index);
    // This has the block laid out, and the blocks around it take their true heights.
    this.#blocksAt(place)[0]?.element.scrollIntoView({ block: "start" });
    const rect = this.rectOf(place);
    if (rect) this.#pane.scrollTop += rect.top - top;
  }

  /** @param {number} index the note that is about to be in view, with its neighbours */
  #renderAround(index) {
    const at = this.#shown.indexOf(this.#notes[index]);
    for (const note of this.#shown.slice(Math.max(0, at - NEIGHBOURS), at + NEIGHBOURS + 1)) note.render();
  }

  /** @param {Place} place */
  #blocksAt(place) {
    const { index, start } = place;
    let at = countWhile(
      this.blocks,
      ({ place: p }) => p.index < index || (p.index === index && p.end <= start),
    );
    const found = [];
    while (this.blocks[at] && overlap(this.blocks[at].place, place)) found.push(this.blocks[at++]);
    return found;
  }

  /** @param {string} kind gives each block its marks of this kind, and returns those that had or have any */
  #distributeMarks(kind) {
    /** @type {Map<Block, Place[]>} */
    const shares = new Map(this.#marked.get(kind)?.map((block) => [block, []]));
    for (const place of this.#marks.get(kind) ?? [])
      for (const block of this.#blocksAt(place)) shares.get(block)?.push(place) ?? shares.set(block, [place]);
    for (const [block, places] of shares) block.setMarks(kind, places);
    this.#marked.set(
      kind,
      [...shares.keys()].filter((block) => shares.get(block)?.length),
    );
    return [...shares.keys()];
  }
}
