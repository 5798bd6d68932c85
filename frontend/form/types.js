/**
 * What the API sends of a form and a record.
 *
 * @import {EvidenceData, Guideline, Queue, TextData, Work} from "../reader/types.js"
 * @import {AnswerType, AnswerFields, Value} from "../widgets/types.js"
 * @import {Condition, Fact} from "./conditions.js"
 *
 * @typedef {AnswerType & {id: number, variable: string, section: string, text: string, required: boolean, logic: Condition, exclusions: Record<string, string>}} Question
 * @typedef {Omit<AnswerFields, "typed"> & {id: number}} Answer
 * @typedef {{status: string, value: Value | null, missing: string}} Result
 *
 * @typedef {object} LineData
 * @property {Question} question
 * @property {boolean} retired
 * @property {Guideline} guideline
 * @property {number | null} assignment
 * @property {boolean} editable
 * @property {Answer | null} answer
 * @property {AnswerFields | null} draft
 * @property {Result | null} settled
 * @property {Result | null} result
 * @property {EvidenceData} evidence
 *
 * @typedef {{chart: TextData, facts: Record<string, Fact>, lines: LineData[]}} SheetData
 * @typedef {Work & SheetData} Reading
 * @typedef {{reading: Reading | null, previous: number | null, queue: Queue, locked: boolean}} FormHandout
 */

export {};
