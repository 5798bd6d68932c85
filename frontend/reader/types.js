/**
 * What the API sends, and the two ways to say where a passage is.
 *
 * @typedef {{note: number, start: number, end: number}} StoredPlace A note's id, and code points.
 * @typedef {{index: number, start: number, end: number}} Place A note's position, and UTF-16 units.
 * @typedef {{start: number, end: number}} Stretch
 * @typedef {Place & {kind: string}} Mark A place, and the class that it is painted with.
 * @typedef {{id: number, key: string, date: string, note_type: string, text: string}} Note
 * @typedef {{id: number, author: string, answer: string, event_date: string | null, comment: string}} Review
 *
 * @typedef {object} ChartData
 * @property {string} record
 * @property {string | null} index_date
 * @property {number} note_count
 * @property {Note[]} notes
 * @property {(StoredPlace & {weight: number, tags: string[]})[]} passages
 * @property {StoredPlace[]} hits
 * @property {StoredPlace[]} underlinings
 * @property {Review[]} answers
 *
 * @typedef {object} Assignment
 * @property {number} id
 * @property {"underline" | "review" | "adjudicate"} task
 * @property {"open" | "aside" | "finished"} state
 * @property {Review | null} review
 * @property {boolean} overruled
 * @property {ChartData} chart
 *
 * @typedef {{done: number, left: number, aside: number}} Queue
 * @typedef {{version: number, wording: string, text: string}} Guideline
 * @typedef {{assignment: Assignment | null, previous: number | null, guideline: Guideline, queue: Queue}} Handout
 * @typedef {{add: StoredPlace[], remove: StoredPlace[]}} Change
 */

export {};
