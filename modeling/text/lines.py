"""A note's lines as its author meant them, whatever an export, a margin or OCR did to them.

Every step puts one character for one, so offsets into the result are offsets into the note.
"""

import re
from collections.abc import Callable, Iterator
from string import ascii_uppercase

from modeling.text.patterns import after_any
from modeling.text.section_names import ends_like_a_heading, kinds_of
from modeling.text.wrapping import LINKING_WORDS, unwrapped

_OTHER_LINE_ENDS = "\r\f\v\u2028\u2029"
_PLACEHOLDER = re.compile(
    r"\*\*(?:(?<=\[\*\*)\W?\w[^\[\]\n]{0,80}\*\*|[A-Z][A-Z-]{1,20}\[[^\[\]\n]{0,80}(?=\]))"
)

# Some exports put a comma for each line break: "PLAN: , Rest.,SIGNED:,Dr. X".
_COMMA_SIGN = re.compile(r",(?:(?<=:,)|(?<=: ,)|(?<=:  ,)|(?<=\w\w\.,)(?=[A-Z]|\d\d?\.\s))")
_COMMA_FOR_LINE_END = re.compile(
    r",(?:(?<=[:\s],)|(?<=\w\w\.,)(?=\s+[A-Z]|\s*$)|(?<!\d,)(?=[^\s\"'”’:])|(?=[^\s\d\"'”’:]|\d\d?[.)]\s))"
)

# Some OCR puts a full stop for each line break: "negative for. tumor".
_UNFINISHED = LINKING_WORDS.replace("|", " ") + " no not"
_ANSWERS = "no yes none negative absent"
_STOP_SIGN = re.compile(
    rf"""\.(?=\ ) (?: (?<=[,;]\.)
      | (?=\ [a-z]|\ [A-Z]{{2}}) {after_any("of or the and with for OF THE AND WITH FOR")} )""",
    re.VERBOSE,
)
_STOP_FOR_LINE_END = re.compile(
    rf"""\. (?=\ ) (?!(?i:{after_any(_ANSWERS)}(?<!\w\ no\.)))
    (?: (?<=[,;]\.) | {after_any(f"{_UNFINISHED} {_UNFINISHED.upper()}")} (?<!\ A\.) (?<!\ AS\.)
      | (?=\ [a-z]{{2}}) (?!\ [a-z\ ]{{1,30}}:) )""",
    re.VERBOSE,
)

_LABEL = r"[^\W\d_][\w/&'-]*+(?: [\w/&'-]++){0,5}"
_LABEL_AFTER_GAP = re.compile(rf"\S[ \t]*(?:\t|  )({_LABEL}) ?$")
_CELL = re.compile(r"  (?=([A-Z][A-Za-z/&]++(?> [A-Za-z/&]++){0,4}+)(?:  |\t| ?$))", re.MULTILINE)
RUN_IN_HEADING = re.compile(r"[A-Z](?<!\w[A-Z])[A-Z]{3,}+(?: [A-Z/&]++){0,4}(?= (?:[A-Z][a-z]|\d))")
_ALL_A = bytes.maketrans(ascii_uppercase.encode(), b"A" * 26)
_RUN_IN_SHAPE = re.compile(rb"AAAA(?<!AAAAA)(?=A*+(?: [A/&]++){0,4} (?:A[a-z]|[\d?]))")
_COLON = re.compile(r":(?![/\d])")
_LONGEST_LABEL = 60


def restore_lines(text: str) -> str:
    """Only real line ends are line feeds, and a de-identification placeholder is one word."""
    text = _PLACEHOLDER.sub(lambda found: "_" * len(found[0]), text).replace("\r\n", " \n")
    for line_end in _OTHER_LINE_ENDS:
        text = text.replace(line_end, "\n")
    text = _in_lines_with(_COMMA_SIGN, text, lambda line: _COMMA_FOR_LINE_END.sub("\n", line))
    text = _in_lines_with(_STOP_SIGN, text, lambda line: _STOP_FOR_LINE_END.sub(" ", line))
    text = unwrapped(text)
    return overwritten(text, sorted({(at, at + 1) for at in _breaks_within_lines(text)}), "\n")


def overwritten(text: str, spans: list[tuple[int, int]], mark: str) -> str:
    """With the mark and spaces in place of each span. The spans are in order and apart."""
    pieces, reached = [], 0
    for start, end in spans:
        pieces += [text[reached:start], mark.ljust(end - start)]
        reached = end
    return "".join([*pieces, text[reached:]])


def _in_lines_with(sign: re.Pattern[str], text: str, mend: Callable[[str], str]) -> str:
    """Each line is judged alone, so that a note reads the same when it is joined to others."""
    if not sign.search(text):
        return text
    return "\n".join(mend(line) if sign.search(line) else line for line in text.split("\n"))


def _breaks_within_lines(text: str) -> Iterator[int]:
    """The white space before a label or heading that shares its line with earlier text."""
    for colon in _COLON.finditer(text):
        before = _line_before(text, colon.start(), 2 * _LONGEST_LABEL)
        if " " not in before and "\t" not in before:
            continue
        if length := _label_after_gap(before) or _heading_after_words(before):
            yield colon.start() - length - 1
    for cell in _CELL.finditer(text):
        if kinds_of(cell[1]) and not _is_mid_sentence(text, cell.start()):
            yield from (at for at in (cell.start(1) - 1, cell.end(1)) if text[at : at + 1] in (" ", "\t"))
    for capitals in _run_in_headings(text):
        start = capitals.start()
        if text[start - 1 : start] == " " and kinds_of(capitals[0]) and not _is_mid_sentence(text, start):
            yield start - 1


def _run_in_headings(text: str) -> Iterator[re.Match[str]]:
    """A search is many times quicker for "AAAA" than for any four capitals, so it runs on such a copy."""
    reached = 0
    for shape in _RUN_IN_SHAPE.finditer(text.encode("ascii", "replace").translate(_ALL_A)):
        if shape.start() >= reached and (capitals := RUN_IN_HEADING.match(text, shape.start())):
            reached = capitals.end()
            yield capitals


def _line_before(text: str, end: int, reach: int) -> str:
    return text[max(0, end - reach) : end].rpartition("\n")[2]


def _is_mid_sentence(text: str, start: int) -> bool:
    last_word = _line_before(text, start, 20).rstrip().rpartition(" ")[2].lower()
    return last_word in (*LINKING_WORDS.split("|"), "no", "her", "his")


def _label_after_gap(before: str) -> int:
    """Its length. A gap may also be a line break that an export flattened, so it takes more than a gap."""
    # A label holds no gap, so only the last one can come before it.
    gap = max(before.rfind("  "), before.rfind("\t"))
    if gap < 0 or not (label := _LABEL_AFTER_GAP.search(before, max(0, len(before[:gap].rstrip(" \t")) - 1))):
        return 0
    is_label = label[1][0].isupper() or (label[1].count(" ") < 2 and ":" in before)
    return len(before) - label.start(1) if is_label else 0


def _heading_after_words(before: str) -> int:
    """The length of a usual heading that nothing sets apart, as in "lives alone Family History"."""
    if (before.isupper() and ":" not in before) or not ends_like_a_heading(before):
        return 0
    words = before.split(" ")
    for first in range(max(1, len(words) - 5), len(words)):
        name, earlier = " ".join(words[first:]), words[:first]
        if name[:1].isupper() and kinds_of(name):
            # Otherwise the earlier words belong to the heading, as in "DETAILS OF THE PROCEDURE".
            is_apart = any(
                word.endswith(":") or (word.islower() and word[-1] != ".") for word in earlier[-2:]
            )
            return len(name) if is_apart and not _is_mid_sentence(before, len(before) - len(name)) else 0
    return 0
