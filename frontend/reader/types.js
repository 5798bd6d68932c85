/**
 * What the API sends, and the two ways to say where a passage is.
 *
 * @typedef {{note: number, start: number, end: number, code?: string}} StoredPlace A note's id, and code points.
 * @typedef {{index: number, start: number, end: number, supports?: string}} Place A note's position, and UTF-16 units.
 *   An underlining may have the code of the choice that it `supports`.
 * @typedef {{start: number, end: number}} Span
 * @typedef {Span & {kind: string, tab?: number}} Mark A span, and the class that it is painted with.
 * @typedef {Place & {tags: string[], context: string[], code: string, candidate?: import("./suggestion.js").Candidate, isAgainst?: boolean}} TaggedPlace
 *   `context` has those of its tags that qualify it, such as "negated".
 * @typedef {{conflict: boolean, candidates: {value: any, passages: (StoredPlace & {tags: string[]})[]}[]}} SuggestionData
 * @typedef {SuggestionData["candidates"][0] & {source: string, unsupported: string | null}} OutsideData
 * @typedef {Place & {original: Place}} Repeat
 * @typedef {{url: string, pages: {start: number, ocr: boolean}[]}} Original The file that a note's text came from.
 * @typedef {{id: number, key: string, date: string, note_type: string, text: string, original: Original | null}} Note
 * @typedef {Span & {name: string, body: number, is_subsection: boolean}} Section Its heading ends at `body`.
 * @typedef {{sections: Section[], breaks: [number, number][], wrapped?: [number, number][], columns: (Span & {tab: number})[]}} LayoutData
 * @typedef {{name: string, colour: string, hits: StoredPlace[]}} TermList
 * @typedef {{event_date: string | null, comment: string, codes: string[], rejected_codes: string[]}} Draft
 * @typedef {{code: string, description: string, source?: string, probability?: number | null}} Code
 * @typedef {Draft & {id: number, author: string, answer: string}} Review
 * @typedef {{underlinings: StoredPlace[], rejections: StoredPlace[]}} StoredMarks
 * @typedef {{underlinings: Place[], rejections: Place[]}} Marks
 *
 * @typedef {object} TextData
 * @property {string} record
 * @property {string | null} index_date
 * @property {{name: string, value: string}[]} covariates
 * @property {number} note_count
 * @property {number} notes_withdrawn
 * @property {boolean} read_in_full
 * @property {Note[]} notes
 * @property {number} entry
 * @property {number[][]} sentences
 * @property {LayoutData[]} layouts
 * @property {TermList[]} term_lists
 * @property {(StoredPlace & {original: StoredPlace})[]} repeats
 *
 * @typedef {object} EvidenceData
 * @property {(StoredPlace & {tags: string[]})[]} passages
 * @property {(StoredPlace & {tags: string[]})[]} reserve
 * @property {(StoredPlace & {tags: string[], choice?: string})[]} hits
 * @property {EvidenceData["hits"]} [ignored_hits]
 * @property {SuggestionData | null} suggestion
 * @property {OutsideData[]} [outside_suggestions]
 * @property {boolean} has_keywords
 * @property {StoredPlace[]} underlinings
 * @property {StoredPlace[]} rejections
 * @property {(Review & {task: string, value: any, missing: string, underlinings: StoredPlace[]})[]} answers
 * @property {(StoredPlace & {author: string, verdict: "underlined" | "rejected"})[]} verdicts
 * @property {Code[]} codes
 *
 * @typedef {TextData & EvidenceData} ChartData
 *
 * @typedef {object} Work An assignment, or the reading of a form.
 * @property {number} id
 * @property {"underline" | "review" | "adjudicate"} task
 * @property {"open" | "aside" | "finished"} state
 * @property {boolean} taken
 * @property {TextData} chart
 *
 * @typedef {Work & {review: Review | null, draft: Draft | null, overruled: boolean, chart: ChartData}} Assignment
 * @typedef {{done: number, left: number, aside: number}} Queue
 * @typedef {{version: number, wording: string, text: string}} Guideline
 * @typedef {{assignment: Assignment | null, previous: number | null, guideline: Guideline, queue: Queue, locked: boolean}} Handout
 * @typedef {Record<"add" | "remove" | "reject" | "restore", StoredPlace[]>} Change
 */

export {};
