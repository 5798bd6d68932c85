/**
 * What every type of answer can do in the browser. Nothing outside this folder asks which type a question has.
 *
 * @typedef {any} Value As the server's answer type of the same name has it.
 * @typedef {{code: string, label: string, retired?: boolean}} Choice
 * @typedef {{kind: string, options: any, exclusions?: Record<string, string>}} AnswerType
 *
 * @typedef {object} AnswerFields What a person has entered for a question.
 * @property {Value | null} value
 * @property {string} missing why there is no value
 * @property {string} typed what stands in the field and is no value yet
 * @property {string} comment
 * @property {string[]} rejected_codes
 * @property {string | null} event_date
 *
 * @typedef {object} Field What a control can do with its question.
 * @property {string} label
 * @property {() => AnswerFields} entered
 * @property {(value: Value | null) => void} set
 * @property {(value: Value) => void} setAndAdvance sets the value and moves on
 * @property {(text: string) => void} type
 *
 * @typedef {object} Control
 * @property {HTMLElement} element
 * @property {(entered: AnswerFields) => void} show
 * @property {(key: string) => (() => void) | undefined} actionOf
 * @property {HTMLElement} [input] for typing in
 *
 * @typedef {{value: Value, problem?: undefined} | {value?: undefined, problem: string}} Parsed
 *
 * @typedef {object} Widget
 * @property {(value: Value) => string} describe
 * @property {(value: Value) => string | string[]} raw the value as conditions see it
 * @property {(value: unknown) => boolean} accepts whether the question, as it now stands, can have the value
 * @property {(field: Field) => Control} control
 * @property {(text: string) => Parsed} [parse] if values are typed, and so may quote a note
 * @property {(quote: string) => Value[]} [find] the values that a quote may give
 * @property {Choice[]} [choices]
 * @property {Record<string, string>} [labels] what "yes" and "no" mean on a question's own screen
 * @property {boolean} [isFreeText] any letter may begin it, and a quote never replaces what is written
 * @property {boolean} [isList] a value is a list of choices, and each is suggested on its own
 * @property {boolean} [takesNoteDate]
 * @property {boolean} [marksHaveCodes] each underlining supports one code
 */

export {};
