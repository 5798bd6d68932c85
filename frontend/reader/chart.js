/** A record's notes, places in them, and the evidence for the question that is being looked at. */

/** @import {Widget} from "../widgets/types.js" */
/** @import {Candidate} from "./suggestion.js" */
/** @import {EvidenceData, Marks, Place, Repeat, StoredMarks, StoredPlace, TaggedPlace, TextData} from "./types.js" */
import { NoteLayout } from "./note-layout.js";
import { Offsets } from "./offsets.js";
import { countWhile, distinct } from "./places.js";
import { candidatesOf, interleavePassages, outsideCandidatesOf } from "./suggestion.js";
import { trimmed } from "./words.js";

export class Chart {
  /** In a coding question, the code whose passages and marks are being looked at. */
  code = "";
  /** @type {Widget | null} */
  widget = null;
  /** @type {TaggedPlace[]} */
  passages = [];
  /** @type {TaggedPlace[]} */
  reserve = [];
  /** @type {TaggedPlace[]} */
  hits = [];
  /** The keyword hits that the rule for weak labels ignores. @type {TaggedPlace[]} */
  ignoredHits = [];
  /** The suggester's answers; null where no suggestions are shown. @type {Candidate[] | null} */
  candidates = null;
  /** The imported suggestions. @type {Candidate[]} */
  outside = [];
  /** The candidates' passages. @type {TaggedPlace[]} */
  suggested = [];
  hasConflict = false;
  /** @type {EvidenceData["answers"]} */
  answers = [];
  /** @type {EvidenceData["codes"]} */
  codes = [];
  /** Other people's marks, for those who may see them. @type {(Place & EvidenceData["verdicts"][0])[]} */
  verdicts = [];
  hasKeywords = false;
  /** @type {Offsets[]} */
  #offsets = [];
  /** @type {number[][]} */
  #sentenceStarts = [];
  /** @type {NoteLayout[]} */
  #layouts = [];
  /** @type {Map<number, Repeat[]>} */
  #repeats;
  #indexOf;
  #data;

  /** @param {TextData} data */
  constructor(data) {
    this.#data = data;
    this.entry = data.entry;
    this.notes = data.notes;
    this.indexDate = data.index_date;
    this.isReadInFull = data.read_in_full;
    this.#indexOf = new Map(data.notes.map((note, index) => [note.id, index]));
    const repeats = data.repeats.map((copy) => ({
      ...this.place(copy),
      original: this.place(copy.original),
    }));
    this.#repeats = Map.groupBy(repeats, (repeat) => repeat.index);
    this.termLists = data.term_lists.map(({ name, colour, hits }) => ({
      name,
      colour,
      places: hits.map((hit) => this.place(hit)),
    }));
  }

  /**
   * @param {EvidenceData} evidence
   * @param {Widget} widget that of the question which the evidence is for
   */
  setQuestion(evidence, widget) {
    const labels = new Map(widget.choices?.map(({ code, label }) => [code, label]));
    const tagged = (/** @type {EvidenceData["hits"]} */ places) =>
      places.map((place) => {
        const choice = labels.get(place.choice ?? "");
        const tags = choice ? [`keyword of “${choice}”`, ...place.tags] : place.tags;
        return { ...this.place(place), tags, context: place.tags, code: place.code ?? "" };
      });
    [this.widget, this.code, this.answers, this.codes] = [widget, "", evidence.answers, evidence.codes];
    this.passages = tagged(evidence.passages);
    this.reserve = tagged(evidence.reserve);
    this.hits = tagged(evidence.hits);
    this.ignoredHits = tagged(evidence.ignored_hits?.filter((hit) => this.has(hit)) ?? []);
    this.candidates = evidence.suggestion ? candidatesOf(evidence.suggestion, this, widget) : null;
    this.outside = outsideCandidatesOf(evidence.outside_suggestions ?? [], this, widget);
    // A code's passages are highlighted only while it is the current one.
    if (widget.marksHaveCodes)
      this.passages.push(
        ...interleavePassages(this.outside).map((each) => ({ ...each, candidate: undefined })),
      );
    this.suggested = widget.marksHaveCodes
      ? []
      : interleavePassages([...this.outside, ...(this.candidates ?? [])]);
    this.hasConflict = Boolean(evidence.suggestion?.conflict && this.candidates?.[1]);
    this.hasKeywords = evidence.has_keywords;
    this.verdicts = evidence.verdicts.map((mark) => ({ ...mark, ...this.place(mark) }));
  }

  /** What other people underlined to support their answers. */
  get quotes() {
    const underlinings = this.answers.flatMap((answer) => answer.underlinings);
    return this.marks({ underlinings, rejections: [] }).underlinings;
  }

  get hasRepeats() {
    return this.#repeats.size > 0;
  }

  /** @param {number} index */
  repeatsIn(index) {
    return this.#repeats.get(index) ?? [];
  }

  /**
   * The sentences that a place touches, with as many more on each side as asked for.
   * @param {Place} place
   * @returns {Place}
   */
  sentencesAround({ index, start, end }, before = 0, after = 0) {
    const { text } = this.notes[index];
    const starts = (this.#sentenceStarts[index] ??= this.#data.sentences[index].map((points) =>
      this.#offsetsOf(index).toUnits(points),
    ));
    const first = countWhile(starts, (each) => each <= start) - 1;
    const next = Math.max(
      countWhile(starts, (each) => each < end),
      first + 1,
    );
    const whole = { start: starts[first - before] ?? 0, end: starts[next + after] ?? text.length };
    let own = trimmed(text, whole) ?? whole;
    if (text[own.end - 1] === ",")
      own = trimmed(text, { ...own, end: this.layout(index).beforeBreak(own.end) }) ?? own;
    return { index, ...own };
  }

  /**
   * @param {StoredMarks} stored
   * @returns {Marks}
   */
  marks({ underlinings, rejections }) {
    const placed = (/** @type {StoredPlace[]} */ places) =>
      distinct(
        places
          .filter((place) => this.has(place) && this.isOfCode(place))
          .map((place) => ({
            ...this.place(place),
            ...(place.code && !this.code && { supports: place.code }),
          })),
      );
    return { underlinings: placed(underlinings), rejections: placed(rejections) };
  }

  /** @param {{code?: string}} mark outside a coding question, every mark is in view */
  isOfCode({ code = "" }) {
    return !this.widget?.marksHaveCodes || code === this.code;
  }

  /** @param {string | undefined} code the choice that a mark supports */
  supportTags(code) {
    const label = this.widget?.choices?.find((choice) => choice.code === code)?.label;
    return label ? [`supports “${label}”`] : code ? [code] : [];
  }

  /** @param {StoredPlace} stored */
  has(stored) {
    return this.#indexOf.has(stored.note);
  }

  /**
   * @param {StoredPlace} stored
   * @returns {Place}
   */
  place({ note, start, end }) {
    const index = this.#indexOf.get(note) ?? -1;
    const offsets = this.#offsetsOf(index);
    return { index, start: offsets.toUnits(start), end: offsets.toUnits(end) };
  }

  /**
   * @param {Place} place
   * @returns {StoredPlace}
   */
  stored({ index, start, end, supports }) {
    const offsets = this.#offsetsOf(index);
    const place = { note: this.notes[index].id, start: offsets.toPoints(start), end: offsets.toPoints(end) };
    const code = this.code || supports;
    return code ? { ...place, code } : place;
  }

  /** @param {Place} place */
  quote({ index, start, end }) {
    return this.notes[index].text.slice(start, end);
  }

  /** @param {number} index */
  layout(index) {
    const [data, { original }] = [this.#data.layouts[index], this.notes[index]];
    return (this.#layouts[index] ??= new NoteLayout(data, original, this.#offsetsOf(index)));
  }

  /** @param {number} index */
  title(index) {
    const { date, note_type } = this.notes[index];
    return [date, note_type].filter(Boolean).join(" · ") || `Note ${index + 1}`;
  }

  /** @param {number} index */
  #offsetsOf(index) {
    return (this.#offsets[index] ??= new Offsets(this.notes[index].text));
  }
}
