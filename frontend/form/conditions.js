/** Evaluates a parsed condition, by the rules of modeling/forms/conditions.py. A test compares the two. */

/**
 * @typedef {{text: string} | {name: string, code?: string}} Operand
 * @typedef {{all: Condition[]} | {any: Condition[]} | {left: Operand, operator: string, right: Operand}} Condition
 * @typedef {string | string[] | null} Fact Text, or ticked codes; "" for no value, null if it is not known yet.
 */

const NUMBER = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)$/;

/** @type {Record<string, (order: number) => boolean>} */
const OPERATORS = {
  "=": (order) => order === 0,
  "<>": (order) => order !== 0,
  "<": (order) => order < 0,
  "<=": (order) => order <= 0,
  ">": (order) => order > 0,
  ">=": (order) => order >= 0,
};

/**
 * @param {Condition} condition
 * @param {Map<string, Fact>} facts
 * @returns {boolean | null} null if the condition depends on a fact that is not known yet
 */
export function holds(condition, facts) {
  if ("operator" in condition) {
    const [left, right] = [valueOf(condition.left, facts), valueOf(condition.right, facts)];
    return left === null || right === null ? null : compare(left, condition.operator, right);
  }
  const decisive = "any" in condition;
  const results = ("any" in condition ? condition.any : condition.all).map((part) => holds(part, facts));
  return results.includes(decisive) ? decisive : results.includes(null) ? null : !decisive;
}

/**
 * @param {Operand} operand
 * @param {Map<string, Fact>} facts
 */
function valueOf(operand, facts) {
  if ("text" in operand) return operand.text;
  const [fact = "", code] = [facts.get(operand.name), operand.code?.toLowerCase()];
  if (fact === null) return null;
  if (code) return Array.isArray(fact) && fact.some((each) => each.toLowerCase() === code) ? "1" : "0";
  return Array.isArray(fact) ? fact.join(",") : fact.trim();
}

/**
 * @param {string} left
 * @param {string} sign
 * @param {string} right
 */
function compare(left, sign, right) {
  const [isLeftNumber, isRightNumber] = [NUMBER.test(left), NUMBER.test(right)];
  if (isLeftNumber && isRightNumber) return OPERATORS[sign](Number(left) - Number(right) || 0);
  // A missing value is neither less nor more than another, and nor is "unknown" than 18.
  if (sign !== "=" && sign !== "<>" && (!left || !right || isLeftNumber !== isRightNumber)) return false;
  return OPERATORS[sign](byCodePoints(left.toLowerCase(), right.toLowerCase()));
}

/**
 * JavaScript's own order is by UTF-16 units.
 * @param {string} left
 * @param {string} right
 */
function byCodePoints(left, right) {
  let at = 0;
  while (at < left.length && left[at] === right[at]) at++;
  return (left.codePointAt(at) ?? -1) - (right.codePointAt(at) ?? -1);
}

/**
 * @param {Condition} condition
 * @param {string} variable
 */
export function refersTo(condition, variable) {
  return JSON.stringify(condition).includes(`"name":${JSON.stringify(variable)}`);
}
