"""Labels with a typed yes or no: "Asthma: No", "Any asthma? Never", or the same in columns."""

import re
from collections.abc import Iterator

from modeling.text.fields.labels import Field, label_before
from modeling.text.phrases import HashedWords, PhraseFilter
from modeling.text.structure import Structure
from modeling.text.words import Span
from modeling.text.wrapping import is_unfinished

_FOUND = "present|identified|seen|found|noted|detected|reported|observed|evident|diagnosed|known"
NO = rf"""(?: (?:not|none|never)\ +(?:{_FOUND}) | no\ (?:known\ )?(?:history|hx|evidence)(?:\ of)?
    | no(?!\.\ ?of\b)|none|never|nil|negative|neg|-ve|denies|denied|absent|declined|false|n )"""
YES = r"(?:yes|present|positive|pos|\+ve|true|y)"
NEITHER = r"(?:unknown|unsure|not\ sure|don't\ know|n/a|na)"
_ANY = rf"(?:{NEITHER}|{NO}|{YES})\b"
_LABEL = r"[^\W\d][\w/'-]*+(?:\ [\w/'-]++){0,3}"
_FIRST_WORDS = """no not none never nil negative neg ve denies denied absent declined false n
    yes present positive pos true y unknown unsure don na"""
"""Every answer above begins with one of these words."""
_OPENS_AN_ANSWER = PhraseFilter(_FIRST_WORDS.split())

_ANSWER = re.compile(
    rf"""\W*? [:?=|\t\n(.\ –—-] (?<![^\ ]\ )
    (?: (?<=[:?=]) (?P<asked>\s{{0,80}}+)
      | (?: (?<=[|\t\n(–—]) | (?<=\s-)-? | (?<=\ \ ) | (?<=\.\.\.) | (?<=\.)\ (?=absent|not\ ) )
        [\ \t]{{0,80}}+ )
    (?=[nadfypt+-]) (?P<answer> (?P<no>{NO}) | {YES} ) \b
    (?= \ *+(?:[.,;|()\t\n]|[-–—]\ |$) | \ ++{_LABEL}(?:[:?=]\s*+|\t|\ \ ++){_ANY} | \ \ ++{_LABEL}: )""",
    re.VERBOSE,
)
_OPENS_A_LIST = re.compile(r"(?:denies|denied|negative)\ *\n\s*[-•*]")
_MOST_WORDS_UNASKED = 6


def gaps_before_answers(words: HashedWords) -> list[Span]:
    """What parts each possible answer from the word before, where that is more than a space as in prose."""
    likely = _OPENS_AN_ANSWER.likely(words)
    starts, ends = words.ends[likely - 1] * (likely > 0), words.starts[likely]
    gaps = zip(starts.tolist(), ends.tolist(), strict=True)
    return [(start, end) for start, end in gaps if not start or words.text[start:end] != " "]


def answered_fields(text: str, note: Structure, gaps: list[Span]) -> Iterator[Field]:
    reached = end = 0
    for gap, _ in gaps:
        if gap < end or not (found := _ANSWER.match(text, gap)):
            continue
        start, end = found.span("answer")
        label = label_before(text, note, start, reached)
        if found["asked"] is None and label:
            # With no colon or question mark, only a short phrase is a label: not "the scan was  negative".
            words = text[slice(*label)]
            if len(words.split()) > _MOST_WORDS_UNASKED or is_unfinished(words):
                continue
        if not _OPENS_A_LIST.match(text, start):
            yield Field(label, (start, end), bool(found["no"]))
            reached = end
