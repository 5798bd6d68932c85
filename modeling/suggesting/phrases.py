"""A few words of a question as a pattern that finds them, or other names for the same thing."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path

from modeling import terminology
from modeling.suggesting import lexicon
from modeling.suggesting.patterns import MAX_COST, Aged, AnyOf, Near, Part, Pattern, Run, Unless
from modeling.suggesting.terms import pieces, stem
from modeling.suggesting.word_classes import FILLERS, ILLNESSES, VAGUE
from modeling.text.words import WORD

TIGHT, LOOSE = 18, 3
"""The cost of a step between a phrase's words, and between phrases."""

_SYNONYM, _IMPLIED, _GUESSED, _INITIAL, _AMBIGUOUS = 10, 25, 50, 130, 200
_ALL_MISSING = 520  # shared among the words that matter
_AGE_GROUPS = {
    "adult": (18, 200),
    "elderly": (65, 200),
    **dict.fromkeys(["child", "children", "pediatric"], (0, 18)),
    **dict.fromkeys(["adolescent", "teenager"], (12, 20)),
    "infant": (0, 1),
}
_BEFORE_A_DIAGNOSIS = "history, hx, h o, diagnosed, evidence, acute, recurrent, prior, negative, no, r o"
_ROMAN = dict(zip(["I", "II", "III", "IV", "V"], "12345", strict=True))
_NUMERALS = _ROMAN | {arabic: roman for roman, arabic in _ROMAN.items()}


def wider(word: str) -> Pattern:
    """Anything of the kinds that the word belongs to."""
    return AnyOf(
        tuple(
            Run((f"{sign}{each}",), cost)
            for each in lexicon.implied(word)
            for sign, cost in ((">", _IMPLIED), ("=", _GUESSED))
        )
    )


def is_vague(words: Sequence[str]) -> bool:
    return all(len(word) < 2 or word.isdigit() or word in _ROMAN or stem(word) in VAGUE for word in words)


def is_filler(words: Sequence[str]) -> bool:
    return all(stem(word) in FILLERS for word in words)


def is_site(words: Sequence[str]) -> bool:
    return lexicon.is_site(words[-1]) or (len(words) > 1 and is_filler(words[-1:]) and is_site(words[:-1]))


def phrase(words: Sequence[str], *, with_terminologies: bool) -> Pattern:
    """A pattern for the words. With `with_terminologies`, it finds the terminologies' names for them too."""
    names = [*_names(" ".join(words), with_terminologies), *_initials(words)]
    if len(words) == 1:
        return AnyOf((*_forms(words[0]), *names))
    groups = _grouped(words, with_terminologies)
    return AnyOf(
        (
            together(
                groups, [phrase(group, with_terminologies=with_terminologies) for group in groups], TIGHT
            ),
            *names,
        )
    )


def together(groups: Sequence[Sequence[str]], patterns: Sequence[Pattern], slope: int) -> Pattern:
    """Each group of words has its pattern. A specific word may stand without its site."""
    if len(patterns) == 1:
        return patterns[0]
    sites = [is_site(group) for group in groups]
    has_specific_word = not all(site or is_vague(group) for site, group in zip(sites, groups, strict=True))
    # Parkinson disease is Parkinson's, but heart disease is not the heart.
    optional = [
        is_filler(group) or (has_specific_word and stem(group[-1]) in ILLNESSES and len(group) == 1)
        for group in groups
    ]
    share = min(_ALL_MISSING // max(optional.count(False), 1), MAX_COST)
    parts = [
        Part(pattern, *((20, 30) if is_optional else (share - 40, share)))
        for is_optional, pattern in zip(optional, patterns, strict=True)
    ]
    whole = Near(tuple(parts), slope, len(parts) ** 2 // 2)
    if all(sites) and slope == TIGHT and not is_vague(groups[-1]):
        # The bladder is the urinary bladder.
        return AnyOf((whole, AnyOf(tuple(patterns[-1:]), _GUESSED)))
    if not (any(sites) and has_specific_word):
        return whole
    parts = [Part(part.pattern, 50, 100) if site else part for site, part in zip(sites, parts, strict=True)]
    # A thyroid nodule is no lung nodule.
    return AnyOf((whole, Unless(Near(tuple(parts), slope, whole.slack), Run((lexicon.SITE,)), 40, 240)))


def literal(text: str, cost: int = 0) -> Run:
    return Run(tuple(stem(piece) for word in WORD.findall(text) for piece in pieces(word)), cost)


def any_literal(listing: str) -> AnyOf:
    return AnyOf(tuple(map(literal, listing.split(", "))))


def _grouped(words: Sequence[str], with_terminologies: bool) -> list[Sequence[str]]:
    """Single words, but for the longest run of them that has other names."""
    for length in range(min(len(words) - 1, 4), 1, -1):
        for start in range(len(words) - length, -1, -1):
            if _names(" ".join(run := words[start : start + length]), with_terminologies):
                return [
                    *([word] for word in words[:start]),
                    run,
                    *([word] for word in words[start + length :]),
                ]
    return [[word] for word in words]


def _forms(word: str) -> Iterator[Pattern]:
    yield (run := literal(word))
    if len(run.keys) > 2 and re.match("[a-z]{1,2}[A-Z]", word):
        # A code may lose its lower-case prefix, or be written in one case.
        yield from (Run(run.keys[1:], _GUESSED), literal(word.upper(), _SYNONYM))
    if len(run.keys) == 1:
        yield Run((f"~{run.keys[0]}",), _IMPLIED)
    if word in _NUMERALS:
        yield literal(_NUMERALS[word], _SYNONYM)
    if ages := _AGE_GROUPS.get(word.lower()):
        yield Aged(*ages)
    for meaning in lexicon.meanings(word):
        yield _meaning(meaning)
    for site in lexicon.sites_in(word):
        yield AnyOf((_meaning(site),), _IMPLIED)
    if len(roots := lexicon.roots(word)) == 2:
        yield AnyOf(
            (Near(tuple(Part(_meaning(root), MAX_COST, MAX_COST) for root in roots), 2 * LOOSE, 4),), _IMPLIED
        )


def _meaning(meaning: str) -> Pattern:
    return AnyOf((Run((f"={meaning}",), _SYNONYM), Run((f">{meaning}",), _IMPLIED)))


def _initials(words: Sequence[str]) -> Iterator[Run]:
    if len(words) == 2 and (digit := _ROMAN.get(words[1], words[1])).isdigit():
        yield Run((f"^{words[0][0].upper()}", digit), _INITIAL)
    if 2 < len(words) < 6 and all(word.isalpha() for word in words):
        yield Run(("^" + "".join(word[0] for word in words).upper(),), _GUESSED)


@lru_cache(4096)
def _names(text: str, with_terminologies: bool) -> tuple[Pattern, ...]:
    class_names, drugs = _classes().get(literal(text).keys, ((), ()))
    costs = dict.fromkeys([*class_names, *drugs], _SYNONYM)
    unclear: list[str] = []
    if with_terminologies and not (is_vague(text.split()) or is_site(text.split())):
        brands = [
            name for drug in drugs for name in terminology.synonyms(drug) if name.isalpha() and len(name) > 4
        ]
        costs |= dict.fromkeys([*brands, *terminology.narrower(text)], _IMPLIED)
        costs |= dict.fromkeys(terminology.synonyms(text), _SYNONYM)
        unclear = [name for name in terminology.abbreviations(text) if name not in costs]
    runs: list[Pattern] = []
    if unclear:
        # "PE" is an embolism in "history of PE", and seldom where it stands alone.
        capitals = Part(AnyOf(tuple(Run((f"^{name}",), _GUESSED) for name in unclear)), MAX_COST, MAX_COST)
        runs.append(
            Near((capitals, Part(any_literal(_BEFORE_A_DIAGNOSIS), _AMBIGUOUS, _AMBIGUOUS)), TIGHT, 3)
        )
    for name, cost in costs.items():
        runs.append(Run((f"^{name}",), cost) if len(name) < 3 else literal(name, cost))
    return tuple(dict.fromkeys(runs))


@cache
def _classes() -> dict[tuple[str, ...], tuple[Sequence[str], Sequence[str]]]:
    """By the stems of any of its names: a class's names, and its members."""
    lines = Path(__file__).with_name("classes.txt").read_text("utf-8").splitlines()
    classes = (line.split(": ") for line in lines if not line.startswith("#"))
    return {
        literal(name).keys: (names.split(", "), drugs.split(", "))
        for names, drugs in classes
        for name in names.split(", ")
    }
