"""What a question's wording, choices and guideline say to look for."""

import re
from collections.abc import Sequence

import msgspec

from modeling.forms.answer_types import Choice
from modeling.suggesting import grammar, lexicon, phrases
from modeling.suggesting.asides import Aside, for_question
from modeling.suggesting.grammar import FAMILY_HISTORY, Terms, Words
from modeling.suggesting.interface import QuestionSpec
from modeling.suggesting.patterns import MAX_COST, AnyOf, Pattern, Unless
from modeling.suggesting.phrases import LOOSE, is_filler, is_site, is_vague
from modeling.suggesting.terms import stem
from modeling.suggesting.word_classes import NO_ANSWER
from modeling.text.words import WORD

NOTHING = AnyOf(())

# What a choice's words cost with the question's topic elsewhere in the note, and with none.
_A_SPECIFIC_WORD, _A_SITE, _A_VAGUE_WORD, _A_NUMERAL = (28, 70), (40, 170), (100, 260), (MAX_COST, MAX_COST)
_INCLUDED, _EXCLUDED = 20, 170
_ASKS_THE_KIND = re.compile(
    r"^(?:is|was) (?:it|this|the (?!patient)[\w ]+?) an? |\b(?:histology|subtype|type(?! [\dI]| of))\b",
    re.IGNORECASE,
)


class Claim(msgspec.Struct, frozen=True):
    """What an answer says: that its `subject` has a `status`, one of those in `STATUSES`.

    A mention of the subject costs more if the topic is only `elsewhere` in the note, or it stands `alone`.
    `text` is the subject in words, for a sentence encoder.
    """

    subject: Pattern
    status: str = "affirmed"
    elsewhere: int = 0
    alone: int = 0
    keywords: str = ""
    text: str = ""


class Wording(msgspec.Struct, frozen=True):
    """A claim for each answer. A sentence with the `topic` bears on the question.

    `others` finds other kinds of what a yes-or-no question names, which speak against it.
    """

    topic: Pattern
    claims: tuple[Claim, ...]
    keywords: tuple[str, ...]
    is_yes_no: bool
    others: Pattern = NOTHING
    asks_the_kind: bool = False
    is_about_family: bool = False
    asides: tuple[Aside, ...] = ()

    @property
    def has_states(self) -> bool:
        """Whether its answers are states of one thing, such as yes and no, or former and never."""
        return len({claim.status for claim in self.claims}) > 1


def yes_no(question: QuestionSpec, *, with_terminologies: bool) -> Wording:
    text = FAMILY_HISTORY.sub("", question.wording)
    terms, status = reading = grammar.read_yes_no(text)
    subject = _with_guideline(
        grammar.age_limit(text) or _subject(terms, with_terminologies), question.guideline, with_terminologies
    )
    parts = [words for term in terms for words in term] if len(terms) > 1 or status == "positive" else []
    topics = [words for words in parts if is_site(words) or not is_vague(words)]
    presumed = [words for words in parts if words not in topics and f"the {' '.join(words)}" in text]
    asks_the_kind = bool(_ASKS_THE_KIND.search(text))
    others = [phrases.phrase(words, with_terminologies=False) for words in presumed]
    others += [pattern for words in (terms[-1] if terms else []) for pattern in _kinds(words, asks_the_kind)]
    return Wording(
        topic=AnyOf(tuple(phrases.phrase(words, with_terminologies=with_terminologies) for words in topics)),
        claims=_either_way(Claim(subject, status or "affirmed", text=reading.text), text),
        keywords=tuple(question.keywords),
        is_yes_no=True,
        others=AnyOf(tuple(others)),
        asks_the_kind=asks_the_kind,
        is_about_family=text != question.wording,
        asides=for_question(question.wording),
    )


def ticked(question: QuestionSpec, choice: Choice, *, with_terminologies: bool) -> Wording:
    """One of several choices, as a yes-or-no question."""
    claims = _either_way(_claim(choice, NOTHING, [], with_terminologies), choice.label)
    words = f"{question.wording} {choice.label}"
    return Wording(
        NOTHING,
        claims,
        (choice.keywords,),
        is_yes_no=True,
        is_about_family=bool(FAMILY_HISTORY.search(words)),
        asides=for_question(words),
    )


def one_choice(question: QuestionSpec, choices: Sequence[Choice], *, with_terminologies: bool) -> Wording:
    reading = grammar.read(text := FAMILY_HISTORY.sub("", question.wording))
    topic = _with_guideline(
        _subject(reading.terms, with_terminologies), question.guideline, with_terminologies
    )
    claims = tuple(_claim(choice, topic, reading.words, with_terminologies) for choice in choices)
    return Wording(
        topic,
        claims,
        tuple(question.keywords),
        is_yes_no=False,
        is_about_family=text != question.wording,
        asides=for_question(" ".join([question.wording, *(choice.label for choice in choices)])),
    )


def _kinds(words: Words, asks_the_kind: bool) -> list[Pattern]:
    """What finds other kinds of the phrase's last word, as viral pneumonia is beside aspiration pneumonia."""
    *modifiers, head = words
    if asks_the_kind:
        return [phrases.phrase([head], with_terminologies=False), phrases.wider(head)]
    has_kinds = modifiers and lexicon.implied(head) and not any(is_site([each]) for each in modifiers)
    return [phrases.phrase([head], with_terminologies=False)] if has_kinds else []


def _either_way(claim: Claim, words: str) -> tuple[Claim, Claim]:
    """Yes and no. The subject of the first serves for both."""
    opposite = (
        "negated" if claim.status != "negated" else "positive" if "negative" in words.lower() else "affirmed"
    )
    return Claim(claim.subject, claim.status, text=claim.text), Claim(NOTHING, opposite, text=claim.text)


def _claim(choice: Choice, topic: Pattern, topic_words: Words, with_terminologies: bool) -> Claim:
    terms, status = reading = grammar.read(FAMILY_HISTORY.sub("", choice.label), is_label=True)
    words, label = reading.words, set(map(stem, WORD.findall(choice.label)))
    if label & NO_ANSWER and all(stem(word) in NO_ANSWER or is_filler([word]) for word in words):
        return Claim(NOTHING, keywords=choice.keywords)
    if not words:
        return Claim(topic if status else NOTHING, status or "affirmed", keywords=choice.keywords)
    if not is_vague(words):
        costs = _A_SITE if not is_filler(topic_words) and is_site(terms[-1][-1]) else _A_SPECIFIC_WORD
    elif all(len(word) < 3 or word.isdigit() or word == "III" for word in words):
        costs = _A_NUMERAL
    else:
        costs = _A_VAGUE_WORD
    if code := re.fullmatch(r"([A-Z])(\d)", words[0]):
        # In a question about the grade, "G2" is grade 2.
        spelled = (word for word in topic_words if word[0].upper() == code[1] and not is_vague([word]))
        terms[0] += [[word, code[2]] for word in spelled]
    text = "" if is_vague(words) else reading.text
    return Claim(_subject(terms, with_terminologies), status or "affirmed", *costs, choice.keywords, text)


def _subject(terms: Terms, with_terminologies: bool) -> Pattern:
    patterns = [
        AnyOf(tuple(phrases.phrase(words, with_terminologies=with_terminologies) for words in term))
        for term in terms
    ]
    return phrases.together([term[0] for term in terms], patterns, LOOSE) if terms else NOTHING


def _with_guideline(subject: Pattern, guideline: str, with_terminologies: bool) -> Pattern:
    rules = [(counts, _subject(terms, with_terminologies)) for counts, terms in grammar.rules(guideline)]
    if included := tuple(pattern for counts, pattern in rules if counts):
        subject = AnyOf((subject, AnyOf(included, _INCLUDED)))
    excluded = tuple(pattern for counts, pattern in rules if not counts)
    return Unless(subject, AnyOf(excluded), 4 * LOOSE, _EXCLUDED) if excluded else subject
