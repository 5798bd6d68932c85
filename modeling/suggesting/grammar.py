"""The phrases in a question's wording, a choice's label or a guideline. The rules are for English."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from modeling.suggesting.patterns import Aged
from modeling.suggesting.phrases import is_site, is_vague
from modeling.suggesting.terms import FUNCTION_WORDS, stem
from modeling.suggesting.word_classes import FRAMING, STATUSES

Words = list[str]
Terms = list[list[Words]]
"""Each term must hold, by any one of its alternatives."""

FAMILY_HISTORY = re.compile(
    r"\bfamily (?:history|hx|members?)\b|\b(?:first.degree )?relatives?\b", re.IGNORECASE
)

_MOST_TOKENS = 72
_MOST_RULES, _LONGEST_RULE = 20, 300
_TOKEN = re.compile(r"(?i:non-)?\w+|[,;/()?:.]")
_PERIOD = re.compile(
    r"\b(?:(?:with)?in|during|over) the (?:last|past|previous) (?:\w+ )?(?:day|week|month|year)s?\b|['’]s\b",
    re.IGNORECASE,
)
_FREE = re.compile(r"-free\b|\bfree(?: of\b| from\b|\W*$)", re.IGNORECASE)  # but not "free air"
_ENDED = re.compile(r"\b(?:former|ex|quit|stopped|resolved)\b", re.IGNORECASE)
_HAS_A_PREDICATE = re.compile(r"\s*(?:is|was|are|were) (?:the|an?|any) (?!patient)[\w -]+\W*$", re.IGNORECASE)
_AGE_LIMIT = re.compile(
    r"""(?:(?P<over>over|older\ than|above|>(?!=))|(?P<least>at\ least|>=|≥)
    |(?P<under>under|younger\ than|below|<))?
    \ ?(?:the\ age\ of\ |age\ )?\b(?P<years>\d{1,2})\b(?:\ years?)?(?:\ old|\ of\ age)?
    (?:\ or\ (?:(?P<more>older|over|more|above)|(?P<less>younger|under|less)))?(?:\ at\ .*)?""",
    re.VERBOSE | re.IGNORECASE,
)
_ABOUT_AGE = re.compile(r"\b(?:aged?|old|older|younger)\b", re.IGNORECASE)
_EXCLUDES = re.compile(
    r"(?:(?:do not|don't|never) (?:count|include)|exclude|ignore)\b(.+)|(.+?)\b(?:do|does)(?: not|n't) count",
    re.IGNORECASE,
)
_INCLUDES = re.compile(
    r"\b(?:includ(?:es?|ing)|such as|for example|e\.g|^count)\b(.+)"
    r"|(.+?)\b(?:also counts?|counts? (?:as|too))\b",
    re.IGNORECASE,
)
_ABOUT_THE_READING = re.compile(
    r"\b(?:only|notes?|summary|summaries|reports?|sections?|lists?)\b", re.IGNORECASE
)


class ParsedWording(NamedTuple):
    """`status` is one of those in `STATUSES`, or empty."""

    terms: Terms
    status: str = ""

    @property
    def words(self) -> Words:
        return [word for term in self.terms for words in term for word in words]

    @property
    def text(self) -> str:
        return " ".join(" or ".join(map(" ".join, term)) for term in self.terms)


def read(text: str, *, is_label: bool = False) -> ParsedWording:
    if is_label and (prefixed := re.fullmatch(r"(?i:non-?)(\w{4,})", text.strip())):
        return ParsedWording([[[prefixed[1]]]], "negated")
    terms: Terms = []
    status, is_open, is_alternative = "", False, False
    for token in _TOKEN.findall(_FREE.sub(" without ", _PERIOD.sub(" ", text)))[:_MOST_TOKENS]:
        # In "ALL" and "hepatitis A", capitals make a name of a function word.
        is_name = token.isupper() and (is_open or (len(token) > 1 and not text.isupper()) or text == token)
        is_function_word = token.lower() in FUNCTION_WORDS and not is_name
        if token.lower() in ("or", ",", "/", "(", ";") or (is_label and token.lower() == "and"):
            is_open, is_alternative = False, bool(terms)
        elif stem(token) in STATUSES:
            status = "negated" if status == "negated" else STATUSES[stem(token)]
        elif is_function_word or stem(token) in FRAMING or not token[0].isalnum():
            is_open = False
        elif is_open:
            terms[-1][-1].append(token)
        elif is_alternative:
            terms[-1].append([token])
            is_open, is_alternative = True, False
        else:
            terms.append([[token]])
            is_open = True
    return ParsedWording([_sharing_heads(term) for term in terms], status)


def read_yes_no(wording: str) -> ParsedWording:
    terms, status = read(wording)
    if status == "past" and not _ENDED.search(wording):
        status = ""  # Any stroke in the chart is a previous one.
    if not status and _HAS_A_PREDICATE.match(wording) and [len(term) for term in terms] == [1]:
        terms = [[words] for words in _subject_and_predicate(terms[0][0]) if words]
    return ParsedWording(terms, status)


def age_limit(wording: str) -> Aged | None:
    """If the question asks only whether the patient is over or under some age."""
    limit = _AGE_LIMIT.search(wording) if _ABOUT_AGE.search(wording) else None
    if not limit or read(_ABOUT_AGE.sub("", wording.replace(limit[0], " "))).terms:
        return None
    if limit["over"] or limit["least"] or limit["more"]:
        return Aged(int(limit["years"]) + bool(limit["over"]), 200)
    return Aged(0, int(limit["years"]) + bool(limit["less"])) if limit["under"] or limit["less"] else None


def rules(guideline: str) -> Iterator[tuple[bool, Terms]]:
    """What the guideline says counts (True), and what it says does not."""
    for whole in re.split(r"(?<!e\.g)[.;]\s+|\n", guideline)[:_MOST_RULES]:
        sentence = whole[:_LONGEST_RULE].strip()
        if rule := _EXCLUDES.search(sentence):
            yield False, read(rule[1] or rule[2]).terms
        elif (rule := _INCLUDES.search(sentence)) and not _ABOUT_THE_READING.search(sentence):
            terms, status = read((rule[1] or rule[2]).lstrip(" .,:"), is_label=True)
            if status != "negated":
                yield True, terms


def _sharing_heads(alternatives: list[Words]) -> list[Words]:
    """Give alternatives their shared head, so that "colon or rectal cancer" includes colon cancer."""
    first, *head = alternatives[-1]
    if not head or is_site(head):
        return alternatives
    shares = is_site if is_site([first]) else is_vague if is_vague([first]) else None
    return [words + head if shares and len(words) == 1 and shares(words) else words for words in alternatives]


def _subject_and_predicate(words: Words) -> tuple[Words, Words]:
    """Split a phrase, as in "Is the heart | enlarged?" and "Is the tumor | high grade?"."""
    nouns = [at for at, word in enumerate(words[:-1], 1) if is_site([word]) or (at == 1 and is_vague([word]))]
    cut = nouns[-1] if nouns else len(words) - 1
    return words[:cut], words[cut:]
