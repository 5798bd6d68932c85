"""Telling a relative's illness from a relative's visit, and finding family-history sections.

Every function takes folded text.
"""

import re
from collections.abc import Iterator

from modeling.text.cues import RELATIVES, Cue
from modeling.text.words import Span

_RELATIVE = rf"\b(?:{'|'.join(sorted(RELATIVES))})\b"
_WHOSE = r"(?:(?:her|his|my|the|a|an|one|two|both|several|patient's|[mp]aternal|older|younger|\d)\s+){0,3}"
_ILLNESS = r"""(?:history|hx|h/o|s/p|cancer|ca|breast|ovarian|colon|lung|prostate|pancreatic|melanoma|diabetes
    |dm|t2dm|htn|hypertension|cad|mi|stroke|cva|heart|dementia|brca\w?|diagnosis|death|illness)\b"""

_IS_ILL = re.compile(
    rf"""(?:'s)? (?:\s+(?:and|or)\s+{_WHOSE}{_RELATIVE})? (?:\s*\([^()]{{1,30}}\))? ,?\s*+
    (?:(?:who|also|both|all|is|was|were|recently|reportedly|just|being|currently|never)\s+){{0,3}}
    (?: (?:with|w/|diagnosed|dx|dx'd|died|deceased|passed|developed|treated|underwent|undergoing|suffer\w+
           |survived|carries|tested|affected)(?!\w) (?!\s+(?:her|him|the\s+patient|patient|pt)\b)
      | (?:had|has|have)\b (?!\s+(?:noticed|noted|brought|called|questions|concerns|asked|to|been\s+\w+ing)\b)
      | {_ILLNESS} )""",
    re.VERBOSE,
)
_OPENS_AN_ENTRY = re.compile(rf"(?:^[\W\d]*|[,;:]\s*){_WHOSE}$")
_ENTRY_FOLLOWS = re.compile(r"\s*[:(–—-](?!in-law)")
_OWNS_WHAT_PRECEDES = re.compile(rf"(?:\bin\s+|\(\s*){_WHOSE}$")
_CLOSES_AN_ENTRY = re.compile(rf"(?::|\s[–—-])\s*{_WHOSE}$")
_ENTRY_ENDS = re.compile(r"\s*(?:[.,;(]|$|and\b|at\b|age\b)")
_REACH = 60

_HEADING = re.compile(
    r"[\W\d]{0,8}(?:(?:family|fam)\s+(?:(?:medical|cancer)\s+)?(?:history|hx)|fhx?|fmhx?)[\s*]*(?::|\s-|$)"
)
_OTHER_SUBJECT = re.compile(r"#|(?:the\s+)?(?:patient|pt|personal)\b|s?he\s+(?:her|him)self")
_LABEL = re.compile(r"[a-z][a-z /&]{0,40}:")
_SECTION_NAME = re.compile(
    r"""\W{0,8}(?:(?:past|social|surgical|medical|oncologic|current|physical)\b|history\b(?!\s+of)|hpi\b|pmh|psh
    |medications|meds\b|allergies|review\s+of|ros\b|exam|vital|assessment|impression|plan\b|results|labs\b)""",
    re.VERBOSE,
)
_NAMES_A_RELATIVE = re.compile(rf"{_RELATIVE}|\b[mp]aternal\b")


def relative_cue(text: str, mention: Span, sentence: Span) -> Cue:
    """What the mention of a relative does: nothing, in "her daughter brought her for follow-up"."""
    start, end = mention
    before = text[max(sentence[0], start - _REACH) : start]
    after = text[end : min(sentence[1], end + _REACH)]
    if _OWNS_WHAT_PRECEDES.search(before):
        return Cue("family", before=8, after=12)
    if _IS_ILL.match(after) or (_ENTRY_FOLLOWS.match(after) and _OPENS_AN_ENTRY.search(before)):
        return Cue("family", after=40)
    if _CLOSES_AN_ENTRY.search(before) and _ENTRY_ENDS.match(after):
        return Cue("family", before=8)
    return Cue()


def family_sections(text: str, sentences: list[Span]) -> Iterator[Span]:
    """The sentences under each family-history heading, up to a blank line or the next heading."""
    if "fam" not in text and "fh" not in text and "fmh" not in text:
        return
    is_open = is_inline = has_entries = False
    previous_end = 0
    for start, end in sentences:
        if heading := _HEADING.match(text, start, end):
            is_open = True
            is_inline = has_entries = heading.end() < end
            if is_inline:
                yield heading.end(), end
        elif is_open:
            gap, sentence = text[previous_end:start], text[start:end]
            is_past = has_entries and _leaves_section(gap, sentence, is_inline=is_inline)
            is_open = not (is_past or _opens_section(sentence))
            if is_open:
                has_entries = True
                yield start, end
        previous_end = end


def _leaves_section(gap: str, sentence: str, *, is_inline: bool) -> bool:
    breaks = max(gap.count("\n"), gap.count("\r"))
    is_continuation = gap.endswith((" ", "\t")) or sentence.startswith(("-", "*", "•"))
    return breaks > 1 or (breaks == 1 and is_inline and not is_continuation)


def _opens_section(sentence: str) -> bool:
    if _OTHER_SUBJECT.match(sentence) or _SECTION_NAME.match(sentence):
        return True
    return bool(_LABEL.match(sentence)) and not _NAMES_A_RELATIVE.search(sentence)
