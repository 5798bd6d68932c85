"""Tick boxes, and the (+) and (-) that stand for them."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby

from modeling.text.fields.answers import NEITHER, NO, YES
from modeling.text.fields.labels import Field, label_after, label_before
from modeling.text.structure import Structure
from modeling.text.words import WORD

_TICK = "[x✓✔√*+]"
TICKED = rf"(?:\[\ ?{_TICK}\ ?\]|\(\ ?[x✓✔√+]\ ?\)|[☑☒⊠■✓✔✅◉])"
EMPTY = r"(?:\[[\ _]{0,3}\]|\(\ {1,3}\)|\[[-–−]\]|\([-–−]\)|[☐□❑◻])"
BOX = rf"(?:{TICKED}|{EMPTY})"
_BOX, _TICKED = re.compile(BOX), re.compile(TICKED)
# A search for one character is many times quicker than one for any of several.
_BOX_BY_SIGN = {sign: re.compile(rf"{re.escape(sign)}(?<=(?={BOX}).)") for sign in "[(☑☒⊠■✓✔✅◉☐□❑◻"}

_OPTION = rf"\b(?:{NEITHER}|{NO}|{YES})\b"
_OPTIONS = re.compile(
    rf"""{BOX}\ *{_OPTION} (?: (?:[\s,/]{{0,20}}{BOX}\ *{_OPTION}){{1,2}} | (?=\ *(?:[.;\t\n]|$)) )
    | {_OPTION}\ *{BOX} (?:[\s,/]{{0,20}}{_OPTION}\ *{BOX}){{1,2}}""",
    re.VERBOSE,
)
_YES_BEFORE_BOX = re.compile(rf"\b{YES}\ *{TICKED}")
_YES_AFTER_BOX = re.compile(rf"{TICKED}\ *{YES}\b")
_OPENS_WITH_OPTIONS = re.compile(rf"(?>\d\d?[.)]|[-•\s])*+(?:{_OPTIONS.pattern})[\ \t|:-]*\w", re.VERBOSE)
_TWO_WORDS = re.compile(r"\b\w+\W+\w+ ?$")
_CLOSES_ITS_LABEL = re.compile(r"\ *(?:[,;.|]|$)")


def has_boxes(text: str) -> bool:
    return any(box.search(text) for sign, box in _BOX_BY_SIGN.items() if sign in text)


def yes_no_boxes(text: str, note: Structure) -> Iterator[Field]:
    """ "Asthma [ ] Yes [X] No", or with the label last. A question left blank mentions nothing either."""
    groups = list(_OPTIONS.finditer(text))
    for index, group in enumerate(groups):
        start, end = group.span()
        line = text.rfind("\n", max(0, start - 500), start) + 1
        if _OPENS_WITH_OPTIONS.match(text, line):
            limit = groups[index + 1].start() if index + 1 < len(groups) else len(text)
            label = label_after(text, note, end, limit)
        else:
            label = label_before(text, note, start, groups[index - 1].end() if index else 0)
        ticked_yes = _YES_AFTER_BOX if _BOX.match(group[0]) else _YES_BEFORE_BOX
        yield Field(label, (start, end), not ticked_yes.search(group[0]))


def box_fields(text: str, note: Structure) -> Iterator[Field]:
    """Each box belongs to the words after it, or throughout a sentence to those before it."""
    starts = [start for start, _ in note.sentences]
    for number, found in groupby(_BOX.finditer(text), lambda box: bisect_right(starts, box.start())):
        start, end = note.sentences[number - 1] if number else (0, 0)
        boxes = list(found)
        labels_come_first = WORD.search(text, start, boxes[0].start()) and any(
            _CLOSES_ITS_LABEL.match(text, box.end(), end) or text[box.start() - 1].isalnum() for box in boxes
        )
        edges = [(start, start), *(box.span() for box in boxes), (end, end)]
        for (_, earlier), box, (later, _) in zip(edges, boxes, edges[2:], strict=False):
            if box.start() >= end:  # A line of nothing but boxes is in no sentence.
                label = None
            elif labels_come_first:
                # A sign in prose, as in "release of NO2(-)", is about the last word or two.
                sign = box[0][0] == "(" and _TWO_WORDS.search(
                    text, max(earlier, box.start() - 60), box.start()
                )
                label = label_before(text, note, box.start(), sign.start() if sign else earlier)
            else:
                label = label_after(text, note, box.end(), later)
            yield Field(label, box.span(), not _TICKED.match(box[0]))
