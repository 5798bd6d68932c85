/** The dates that a passage may mean, year first. 07/11/2019 gives two, since countries differ on it. */

const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
const MONTH =
  "(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\\.?";
const DAY = "(\\d\\d?)(?:st|nd|rd|th)?";
const YEAR = "((?:19|20)\\d\\d)";

const numberOf = (/** @type {string} */ month) => MONTHS.indexOf(month.slice(0, 3).toLowerCase()) + 1;

/** The fullest spellings come first. @type {[string, (...parts: string[]) => (string | number)[][]][]} */
const SPELLINGS = [
  [`${YEAR}[-/.](\\d\\d?)[-/.](\\d\\d?)(?:T[\\d:]+)?`, (y, m, d) => [[y, m, d]]],
  [
    "(\\d\\d?)[-/.](\\d\\d?)[-/.](\\d{4}|\\d\\d)",
    (a, b, y) => [
      [fullYear(y), a, b],
      [fullYear(y), b, a],
    ],
  ],
  [`${MONTH}\\s+${DAY},?\\s+${YEAR}`, (m, d, y) => [[y, numberOf(m), d]]],
  [`${DAY}(?:\\s+of)?[-\\s]*${MONTH},?[-\\s]*${YEAR}`, (d, m, y) => [[y, numberOf(m), d]]],
  [`${MONTH},?\\s+(?:of\\s+)?${YEAR}`, (m, y) => [[y, numberOf(m)]]],
  [`(\\d\\d?)/${YEAR}`, (m, y) => [[y, m]]],
  [`${YEAR}-(\\d\\d)`, (y, m) => [[y, m]]],
  // "2000 mg" is no year.
  [`${YEAR}(?!\\s*(?:[mc]?[gl]|mcg|cc|kcal|i?u|units?|hours|hrs)\\b)`, (y) => [[y]]],
];

/**
 * The dates in the text, unchecked: some may not be in the calendar.
 * @param {string} text
 */
export function datesIn(text) {
  /** @type {string[]} */
  const found = [];
  for (const [pattern, read] of SPELLINGS) {
    text = text.replace(new RegExp(`\\b${pattern}\\b`, "gi"), (_, ...parts) => {
      found.push(...read(...parts).map((each) => each.join("-")));
      return " ";
    });
  }
  return found;
}

/** @param {string} year of two digits, the latest that is not more than a year ahead */
function fullYear(year) {
  if (year.length === 4) return year;
  const recent = 2000 + Number(year);
  return recent > new Date().getFullYear() + 1 ? recent - 100 : recent;
}
