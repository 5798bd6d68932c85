"""Sentence boundaries for clinical notes, and for any language written with spaces."""

import re
from collections.abc import Iterator

from modeling.text.words import WORD, Span

LONGEST_SENTENCE = 500
"""Characters. A longer run is cut at a semicolon, a comma or a space, but never inside a word."""

# A line shorter than this was ended by its author, not by a margin.
_NARROWEST_MARGIN = 45

# Case matters: "MS" and "MR" are diseases, and "ms" is a unit.
_NEVER_FINAL = "Dr dr DR Drs Dra Mr mr Mrs mrs Ms Prof Sr Sra St vs Vs e.g i.e cf Fig fig approx Approx"
_FINAL_BEFORE_CAPITAL = (
    "al etc inc jr pt Pt pts hx Hx dx Dx tx rx sx fx wk wks mo mos yr yrs hr hrs min sec tab tabs cap "
    "oz lb lbs neg pos abd ext bilat lt rt Lt Rt appt dept hosp resp sp spp aprox "
    "Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec"
)
_DANGLING = frozenset(
    re.findall(
        r"\w+", "a an and as at by for from in is no not of on or the to was were with without her his"
    )
)
_NOT_DANGLING = (" A", " AS", " No", ": no", ": NO")  # Hepatitis A, aortic stenosis, an answer on a form.


def _not_after(words: str) -> str:
    """Look-behinds, one for each length, that fail just after one of the words and its full stop."""
    by_length: dict[int, list[str]] = {}
    for word in words.split():
        by_length.setdefault(len(word), []).append(re.escape(word))
    return "".join(rf"(?<!\b(?:{'|'.join(group)})\.)" for group in by_length.values())


# Opening with one set of characters lets the engine skip quickly to the next candidate.
_BOUNDARY = re.compile(
    rf"""
    [.!?…।؟。！？\n\r\f\u2028\u2029]
    (?:
        (?<=[.!?…।؟]) (?P<closers>["'”’»)\]]{{0,3}}+) (?=\s)
        {_not_after(_NEVER_FINAL)}
        (?<!^\d\.) (?<!^\d\d\.) (?<![\s.]\s\d\.) (?<!:\s1\.)      # the number of a list's item
        (?<![\n\r]\d\.) (?<![\n\r]\d\d\.) (?<!\s\s\d\d\.) (?<![\n\r][A-Z]\.)
        (?<!\bDr\.\s[A-Z]\.) (?<!\b[dm]r\s\.) (?!(?<=\bNo\.)\s\d)
        (?:
            (?=\s++[A-ZÀ-Þ•*\#-]|[ \t]*+[\n\r]\s*+\d\d?[.)]\s|\s*?\n\s*?\n)
          | (?<!\b[^\W\d]\.) {_not_after(_FINAL_BEFORE_CAPITAL)}  # E. coli, b.i.d. with food
        )
        \s++
      | (?=[A-Z][a-z]) (?<=[A-Za-z]{{3}}\.)                       # a forgotten space
      | (?<=[。！？]) \s*+
      | (?<=\s) (?: (?<=\r)\n )?+ (?P<line>[^\S\n\r\f\u2028\u2029]*+) (?=[\w(<"'])  # perhaps a wrap
      | (?<=\s) \s*+
    )
    """,
    re.VERBOSE,
)
_ITEM_OR_HEADING = re.compile(r"\(?(?:\d\d?|\w)[.)]\s|[^\W\d][\w/&]{0,20}+(?: [\w/&]{1,20}+){0,2}:\s")


def sentence_spans(text: str) -> list[Span]:
    """The sentences in order, without white space at their ends. Every word is in exactly one."""
    spans: list[Span] = []
    start = len(text) - len(text.lstrip())
    for boundary in _BOUNDARY.finditer(text, start):
        kind = boundary.lastgroup
        if kind == "line" and _is_wrapped(text, *boundary.span()):
            continue
        end = boundary.end(kind) if kind == "closers" else boundary.start() + 1
        sentence = text[start:end].rstrip()
        # Nearly every sentence opens or closes with a word, and needs no more work.
        if len(sentence) <= LONGEST_SENTENCE and (sentence[:1].isalnum() or sentence[-2:-1].isalnum()):
            spans.append((start, start + len(sentence)))
        else:
            spans.extend(_tidied(text, start, end))
        start = boundary.end()
    spans.extend(_tidied(text, start, len(text)))
    return spans


def _is_wrapped(text: str, start: int, end: int) -> bool:
    """Whether the line break at `start:end` falls in the middle of a sentence."""
    line = text[max(0, start - 2 * _NARROWEST_MARGIN) : start + 1].splitlines()[-1].rstrip()
    reaches_margin = len(line) >= _NARROWEST_MARGIN and not line.endswith(":")
    runs_on = reaches_margin and (not text[end].isupper() or (line + text[end : end + 9]).isupper())
    is_unfinished = (
        runs_on
        or line.endswith(",")
        or (line.rpartition(" ")[2].lower() in _DANGLING and not line.endswith(_NOT_DANGLING))
    )
    return is_unfinished and not _ITEM_OR_HEADING.match(text, end)


def _tidied(text: str, start: int, end: int) -> Iterator[Span]:
    """The run in trimmed pieces of readable length, without those that hold no word."""
    while start < end:
        cut = end if end - start <= LONGEST_SENTENCE else min(end, _cut(text, start))
        piece = text[start:cut]
        if WORD.search(piece):
            yield cut - len(piece.lstrip()), start + len(piece.rstrip())
        start = cut


def _cut(text: str, start: int) -> int:
    earliest, latest = start + LONGEST_SENTENCE // 3, start + LONGEST_SENTENCE
    for pause in ("; ", ", ", " "):
        if (found := text.rfind(pause, earliest, latest)) >= 0:
            return found + len(pause)
    rest_of_word = WORD.match(text, latest - 1)
    return rest_of_word.end() if rest_of_word else latest
