"""Sentence boundaries for clinical notes, and for any language written with spaces."""

import re
from collections.abc import Iterator

from modeling.text.lines import restore_lines
from modeling.text.patterns import after_any
from modeling.text.words import WORD, Span

LONGEST_SENTENCE = 500
"""Characters. A longer run is cut at a semicolon, a comma or a space, but never inside a word."""

# Case matters: "MS" and "MR" are diseases, and "ms" is a unit.
_NEVER_FINAL = "Dr dr DR Drs Dra Mr mr Mrs mrs Ms Prof Sr Sra St vs Vs e.g i.e cf Fig fig approx Approx"
_FINAL_BEFORE_CAPITAL = (
    "al etc inc jr pt Pt pts hx Hx dx Dx tx rx sx fx wk wks mo mos yr yrs hr hrs min sec tab tabs cap "
    "oz lb lbs neg pos abd ext bilat lt rt Lt Rt appt dept hosp resp sp spp aprox "
    "Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec"
)

# Opening with one set of characters lets the engine skip quickly to the next candidate.
_BOUNDARY = re.compile(
    rf"""
    [.!?…।؟。！？\n]
    (?:
        (?<=\n) \s*+
      | (?<=[a-z]{{4}}\.) (?<!prox\.) \s++ (?=[A-Z])              # the usual case, tried first
      | (?<=[.!?…।؟]) (?P<closers>["'”’»)\]]{{0,3}}+) (?=\s)
        (?!{after_any(_NEVER_FINAL)})
        (?<!^\d\.) (?<!^\d\d\.) (?<![\s.]\s\d\.) (?<!:\s1\.)      # the number of a list's item
        (?<!\n\d\.) (?<!\n\d\d\.) (?<!\s\s\d\d\.) (?<!\n[A-Z]\.)
        (?<!\bDr\.\s[A-Z]\.) (?<!\b[dm]r\s\.) (?!(?<=\bNo\.)\s\d)
        (?:
            (?=\s++[A-ZÀ-Þ•*\#-]|[ \t]*+\n\s*+\d\d?[.)]\s|\s*?\n\s*?\n)
          | (?<!\b[^\W\d]\.) (?!{after_any(_FINAL_BEFORE_CAPITAL)})  # E. coli, b.i.d. with food
        )
        \s++
      | (?=[A-Z][a-z]) (?<=[A-Za-z]{{3}}\.)                       # a forgotten space
      | (?<=[。！？]) \s*+
    )
    """,
    re.VERBOSE,
)


def sentence_spans(text: str) -> list[Span]:
    """The sentences in order, without white space at their ends. Every word is in exactly one."""
    return split_sentences(restore_lines(text))


def split_sentences(text: str) -> list[Span]:
    """As `sentence_spans`, for a text whose lines have been restored."""
    spans: list[Span] = []
    start = len(text) - len(text.lstrip())
    for boundary in _BOUNDARY.finditer(text, start):
        end = boundary.end("closers") if boundary.lastgroup else boundary.start() + 1
        sentence = text[start:end].rstrip()
        # Nearly every sentence opens or closes with a word, and needs no more work.
        if len(sentence) <= LONGEST_SENTENCE and (sentence[:1].isalnum() or sentence[-2:-1].isalnum()):
            spans.append((start, start + len(sentence)))
        else:
            spans.extend(_tidied(text, start, end))
        start = boundary.end()
    spans.extend(_tidied(text, start, len(text)))
    return spans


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
