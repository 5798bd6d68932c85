"""Telling a line that a margin cut from one that its author ended."""

import re

from modeling.text.section_names import kinds_of

NARROWEST_MARGIN = 45

LINKING_WORDS = "a|an|and|as|at|by|for|from|in|of|on|or|nor|than|the|to|with|without|are|is|was|were"
_DANGLING = frozenset(f"{LINKING_WORDS}|no|not|her|his|any|has|have|had|that|denies|denied".split("|"))
_NOT_DANGLING = re.compile(r"(?: A| AS| No|(?:[:?=\t]|\s[-–]|\s\s)\s*(?i:no|denie[sd]))$|^(?i:no|denies)$")
"""Hepatitis A, aortic stenosis, and an answer on a form."""
_ADJECTIVE = re.compile(
    r"""\s(?<![,:;(–-]\s)(?<!\bis\s)(?<!\bwas\s)(?<!\bare\s)(?<!\bnot\s)(?<!\band\s)
    (?:acute|chronic|severe|mild|moderate|significant|recent|prior|previous|earlier|known|new|other|focal
      |residual|recurrent|invasive|metastatic|definite|obvious|suspicious|underlying|associated|pleural
      |pulmonary|congestive|coronary|venous)$""",
    re.VERBOSE | re.IGNORECASE,
)
_CARRIES_ON = re.compile(r"(?:and|or|nor|of|than)\s")
_ITEM_OR_LABEL = re.compile(r"\(?(?:\d\d?|\w)[.)]\s|\d\d?[.)][A-Z]|[^\W\d][\w/&]*+(?: [\w/&]++){0,2}:(?!\S)")
_COLUMNS = re.compile(r"\S *[\t|]")
# The engine runs back to one character much faster than to any of three.
_REACHES_A_STOP = re.compile(r"(?:.{35,200}+\n){0,6}?(?:.{0,200}\.|.{0,200}\?|.{0,200}!)[\"')\]]?(?!\S)")
_LINE_END = re.compile(r"\n(?<![.!?:\n]\n)(?=[ \t]*+[\w(<\"'])")
_LOOKED_AT = 200


def unwrapped(text: str) -> str:
    """The text with a space for each line break that falls in the middle of a sentence."""
    return _LINE_END.sub(lambda end: " " if _is_wrap(text, end.start()) else "\n", text)


def is_unfinished(line: str) -> bool:
    """Whether grammar wants more words."""
    if line.rpartition(" ")[2].lower() in _DANGLING:
        return not _NOT_DANGLING.search(line[-20:])
    return line.endswith(",")


def _is_wrap(text: str, at: int) -> bool:
    line = text[max(0, at - _LOOKED_AT) : at].rpartition("\n")[2].strip()
    following = text[at + 1 : at + _LOOKED_AT].partition("\n")[0].strip()
    if not line or not following or line.endswith((".", "!", "?", ":")):
        return False
    first_word = following.partition(" ")[0]
    opens_sentence = first_word[0].isupper() and not first_word[:2].isupper()
    # A word that would have fitted was not pushed down. The slack is for proportional fonts.
    width = len(line) + len(first_word)
    is_full = width >= NARROWEST_MARGIN and (width >= 0.7 * len(following) or width >= 70)
    runs_on = (
        # Prose has full stops, which a list of long entries lacks.
        (is_full and not opens_sentence and _REACHES_A_STOP.match(text, at + 1))
        or is_unfinished(line)
        or _CARRIES_ON.match(following)
        or (not opens_sentence and _ADJECTIVE.search(line[-20:]))
    )
    return bool(runs_on) and not (
        _ITEM_OR_LABEL.match(following)
        or (("\t" in line or "|" in line) and _COLUMNS.search(line))
        or (len(following) < NARROWEST_MARGIN and following[0].isupper() and _is_heading(following))
    )


def _is_heading(line: str) -> bool:
    return not line.endswith(".") and bool(kinds_of(line))
