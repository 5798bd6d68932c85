"""Conditions in REDCap's branching logic, such as `[hf] = '1' and [ef] < 40`. docs/forms.md has the syntax.

A parsed condition is plain JSON, which the browser evaluates by the same rules.
"""

import operator
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from modeling.errors import Refusal

LONGEST = 5000
DEEPEST = 20

# {"all": [...]}, {"any": [...]}, or {"left", "operator", "right"} of {"text"} and {"name", "code"}.
Condition = dict[str, Any]
Operand = dict[str, str]
# By name in lower case: text, or a list of ticked codes; "" for no value, None if it is not known yet.
Facts = Mapping[str, str | list[str] | None]

_OPERATORS = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_SPELLINGS = {"!=": "<>", "==": "=", "&&": "and", "||": "or"}
_NUMBER = r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)"
_TOKEN = re.compile(rf"""\[[^\[\]]*\]|'[^']*'|"[^"]*"|{_NUMBER}|<>|[<>!=]=|&&|\|\||\w+|\S""")
# `[drugs(2)]` is a check box, and `[age (years)]` a column.
_REFERENCE = re.compile(r"\[\s*(.+?)(?:(?<!\s)\((-?[\w.]+)\))?\s*\]", re.DOTALL)
# Word processors put these in place of plain quotes.
_QUOTES = str.maketrans("‘’“”", "''\"\"")


@lru_cache(maxsize=4096)
def parse(source: str) -> Condition:
    """An empty condition always holds. Raises Refusal for any other that cannot be read."""
    if len(source) > LONGEST:
        raise Refusal(f"The condition is over {LONGEST:,} characters long.")
    tokens = [_SPELLINGS.get(token, token) for token in _TOKEN.findall(source.translate(_QUOTES))][::-1]
    condition = _joined(tokens, "or", 0) if tokens else {"all": []}
    if tokens:
        raise _unexpected(tokens.pop(), "“and”, “or” or its end")
    return condition


def holds(condition: Condition, facts: Facts) -> bool | None:
    """Whether the condition holds; None if that depends on a fact which is not known yet."""
    if "operator" in condition:
        left, right = _value(condition["left"], facts), _value(condition["right"], facts)
        return None if left is None or right is None else _compare(left, condition["operator"], right)
    decisive = "any" in condition
    results = [holds(part, facts) for part in condition["any" if decisive else "all"]]
    return decisive if decisive in results else None if None in results else not decisive


def comparisons(condition: Condition) -> Iterator[Condition]:
    if "operator" in condition:
        yield condition
    for part in condition.get("all") or condition.get("any") or []:
        yield from comparisons(part)


def names(condition: Condition) -> set[str]:
    sides = (each[side] for each in comparisons(condition) for side in ("left", "right"))
    return {side["name"] for side in sides if "name" in side}


def is_number(text: str) -> bool:
    return re.fullmatch(_NUMBER, text) is not None


def _joined(tokens: list[str], word: str, depth: int) -> Condition:
    """`tokens` are last to first. "And" binds more tightly than "or"."""
    parts = []
    while True:
        parts.append(_joined(tokens, "and", depth) if word == "or" else _term(tokens, depth))
        if not tokens or tokens[-1].lower() != word:
            return parts[0] if len(parts) == 1 else {"any" if word == "or" else "all": parts}
        tokens.pop()


def _term(tokens: list[str], depth: int) -> Condition:
    if tokens[-1:] != ["("]:
        left = _operand(_next(tokens))
        if (sign := _next(tokens)) not in _OPERATORS:
            raise _unexpected(sign, f"one of {' '.join(_OPERATORS)}")
        return {"left": left, "operator": sign, "right": _operand(_next(tokens))}
    if depth == DEEPEST:
        raise Refusal(f"The condition has brackets more than {DEEPEST} deep.")
    tokens.pop()
    inner = _joined(tokens, "or", depth + 1)
    if (closing := _next(tokens)) != ")":
        raise _unexpected(closing, "“)”")
    return inner


def _operand(token: str) -> Operand:
    if reference := _REFERENCE.fullmatch(token):
        return {"name": reference[1].lower()} | ({"code": reference[2]} if reference[2] else {})
    if len(token) > 1 and token[0] in "'\"":
        return {"text": token[1:-1].strip()}
    if is_number(token):
        return {"text": token}
    raise _unexpected(token, "a [variable], a number or a 'value' (functions and sums are not supported)")


def _next(tokens: list[str]) -> str:
    return tokens.pop() if tokens else ""


def _unexpected(token: str, wanted: str) -> Refusal:
    found = f"has “{token[:40]}”" if token else "ends"
    return Refusal(f"The condition {found} where it needs {wanted}.")


def _value(operand: Operand, facts: Facts) -> str | None:
    if "text" in operand:
        return operand["text"]
    fact = facts.get(operand["name"], "")
    if fact is None:
        return None
    if "code" in operand:
        ticked = fact if isinstance(fact, list) else []
        return "1" if operand["code"].lower() in map(str.lower, ticked) else "0"
    return ",".join(fact) if isinstance(fact, list) else fact.strip()


def _compare(left: str, sign: str, right: str) -> bool:
    if is_number(left) and is_number(right):
        return _OPERATORS[sign](float(left), float(right))
    # A missing value is neither less nor more than another, and nor is "unknown" than 18.
    if sign not in ("=", "<>") and (not left or not right or is_number(left) != is_number(right)):
        return False
    return _OPERATORS[sign](left.lower(), right.lower())
