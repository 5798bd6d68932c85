"""Where a cue's list stops and a new statement begins. Every function takes folded text."""

import re

from modeling.text.cues import Tag

# Opening with one set of characters lets the engine skip over letters, and the look-ahead over most words.
_NEW_STATEMENT = re.compile(
    r"""[,:\s] (?=\s|-|–|—|seen,|identified,|noted,|o[fn]\b|with|from|despite) (?:
        (?<=,) \s+ (?:s?he|we|i|they|will|then|now)\b | \s (?<=:\s) | [–—-] (?<=\s.) [–—-]? \s
        | (?<=\s) (?:seen|identified|noted),     # "no effusion seen, small nodule"
        | of\b (?<=recurrence\sof)               # what has not recurred was once there
        | (?<=distress\s) \s* (?:with|from|on|despite)\b
        | with\s+(?:an?\s+)?(?:known|long-?standing|(?:past\s+)?(?:medical\s+)?history|hx|h/o|pmh)\b
    )""",
    re.VERBOSE,
)
_NEW_SUBJECT = re.compile(r",\s+(?:s?he|we|i|now)\b")

VERB = r"""(?:has|had|does|is|was|takes|uses|needs|gets|carries|suffers|states|says|notes|feels|remains
    |developed|started|received|diagnosed|treated|admitted)\b"""
_JOINT = re.compile(r"[,\s](?:and\s++|(?<=,)\s*+(?:and\s++)?)")
_OPENS_WITH_A_VERB = re.compile(rf"(?:(?:also|still|only|just|currently)\s+)?{VERB}", re.VERBOSE)
_FOUND = "seen|noted|identified|appreciated|visualized|demonstrated|evident|found|observed|heard|palpa|detec"
_AFFIRMS = re.compile(
    rf"""(?: \d+\W?\W?(?:y|mo|w|d)[a-z]*\b | \+
      | (?:known|history|hx|h/o|pmh|positive|only|just|still|currently|on|with|long-?standing|lifelong|mild
          |moderate|occasional|normal|good|well|poorly|stable|ongoing|persistent)\b
      | [^,;]{{0,60}}? \s (?: (?:is|was|are|were|has|remains|flared?|flaring|persists|continues|stable
                             |improving|worse|worsening|controlled|uncontrolled|diagnosed|treated|managed)\b
                           (?!\s+(?:been\s+)?(?:{_FOUND}))
                         | since\s(?:childhood|birth|age|\d{{4}})
                         | (?:for|x)\s?\d+\s?y
                         | on\s(?!exam|physical|ausc|palp|exer|the|this|either|both|his|her|a\s) ) )""",
    re.VERBOSE,
)
_LIST_GOES_ON = re.compile(r"[^;]*?\bn?or\b")


def statement_end(text: str, start: int, end: int, sentence_end: int, tag: Tag) -> int:
    """How far a scope gets that would otherwise cover `start:end`."""
    if pause := (_NEW_SUBJECT if tag == "family" else _NEW_STATEMENT).search(text, start, end):
        end = pause.start()
    if tag != "negated" or ("," not in (words := text[start:end]) and "and" not in words):
        return end
    for joint in _JOINT.finditer(text, start, end):
        # "No fever, mild asthma" is two statements, but "no fever, mild cough or asthma" is one list.
        if _OPENS_WITH_A_VERB.match(text, joint.end(), sentence_end) or (
            _AFFIRMS.match(text, joint.end(), sentence_end)
            and not _LIST_GOES_ON.match(text, joint.end(), end)
        ):
            return joint.start()
    return end
