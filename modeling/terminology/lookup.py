"""What the terminologies say of a phrase, taken together."""

import re
from collections.abc import Iterable

from modeling.terminology import sources
from modeling.terminology.thesaurus import key, singular_and_plural
from modeling.text.common_words import FUNCTION_WORDS

MOST_NARROWER = 300
# Not index entries, chemical formulas or remains of markup.
_AS_WRITTEN_IN_NOTES = re.compile(r"[^\W_][\w'/ -]{1,59}")


def synonyms(phrase: str) -> list[str]:
    """Other names for the same thing, best first. An abbreviation that could be misread is left out."""
    spelled_out = meanings(phrase)
    names = _names(phrase) or (spelled_out + _names(spelled_out[0]) if len(spelled_out) == 1 else [])
    short = [each for name in [phrase, *names] for each in _abbreviations_of(name)]
    return [name for name in _usable([*short, *names], phrase) if not _is_ambiguous(name)]


def abbreviations(phrase: str) -> list[str]:
    """The abbreviations of the phrase and its synonyms, including any that also stand for something else."""
    names = [phrase, *synonyms(phrase)]
    listed = [each for name in names for each in _abbreviations_of(name)]
    return _usable([*listed, *filter(str.isupper, _names(phrase))], phrase)


def meanings(abbreviation: str) -> list[str]:
    """What an abbreviation stands for: nothing for a plain word, since "age" is seldom gastroenteritis."""
    listed = _listed_meanings(abbreviation)
    return [] if listed and is_word(abbreviation) else listed


def narrower(phrase: str) -> list[str]:
    """The names of a condition's kinds, nearest first, without abbreviations."""
    ontology = sources.phenotypes()
    own = ontology.thesaurus.groups_with(phrase)
    groups, names = list(own), list[str]()
    for group in groups:
        groups += [child for child in ontology.children.get(group, []) if child not in groups]
        if group not in own:
            names += [name for name in ontology.thesaurus.names(group) if not name.isupper()]
        if len(names) >= MOST_NARROWER:
            break
    return _usable(names, phrase)[:MOST_NARROWER]


def is_word(name: str) -> bool:
    """Whether it is known as an ordinary word. Many rarer words are not."""
    return key(name) in FUNCTION_WORDS or sources.is_plain_word(name)


def _listed_meanings(abbreviation: str) -> list[str]:
    return list(dict.fromkeys(sources.abbreviation_list().meanings.get(key(abbreviation), [])))


def _is_ambiguous(name: str) -> bool:
    return not name.islower() and (len(_listed_meanings(name)) > 1 or is_word(name))


def _names(phrase: str) -> list[str]:
    """The names in the first source that knows the phrase.

    The strictest comes first, and the slowest last.
    """
    if key(phrase) in FUNCTION_WORDS:
        return []
    for source in (lambda: sources.phenotypes().thesaurus, sources.diseases, sources.drugs):
        thesaurus = source()
        if groups := thesaurus.groups_with(phrase):
            return [name for group in groups for name in thesaurus.names(group)]
    return []


def _abbreviations_of(name: str) -> list[str]:
    by_meaning = sources.abbreviation_list().by_meaning
    return [each for form in singular_and_plural(key(name)) for each in by_meaning.get(form, [])]


def _usable(names: Iterable[str], phrase: str) -> list[str]:
    distinct: dict[str, str] = {}
    for name in names:
        if _AS_WRITTEN_IN_NOTES.fullmatch(name) and key(name) not in FUNCTION_WORDS:
            is_abbreviation = " " not in name and not name[1:].islower()
            distinct.setdefault(key(name), name if is_abbreviation else name.lower())
    distinct.pop(key(phrase), None)
    return list(distinct.values())
