"""A record's mentions in the order in which a question wants them."""

from collections.abc import Mapping
from datetime import date

from modeling.forms.answer_types.date import bounds
from modeling.suggesting.values.mentions import Mention
from modeling.suggesting.values.topic import Hit

PRIOR = {"weaker than another": -1.0}
_FAR_BEHIND = 4


def in_wanted_order(mentions: list[Mention], wanted: str, prior: Mapping[str, float]) -> list[Mention]:
    """A sentence that is copied from note to note counts once. With nothing `wanted`, each stands alone."""
    if wanted:
        scores = {mention: mention.score(prior) for mention in mentions}
        mentions, best = sorted(mentions, key=lambda mention: -scores[mention]), dict[int, float]()
        for mention in mentions:
            # Otherwise a doubtful value would win by its rank alone, beside one that its note states plainly.
            gap = best.setdefault(mention.snippet.number, scores[mention]) - scores[mention]
            mention.features["weaker than another"] = min(1, gap / _FAR_BEHIND)
        mentions.sort(key=lambda mention: _rank(mention, wanted), reverse=wanted in ("highest", "latest"))
    distinct: dict[tuple, Mention] = {}
    for mention in mentions:
        mention.stands_alone = not wanted
        distinct.setdefault((mention.value, mention.snippet.key, mention.place), mention)
    return list(distinct.values())


def _rank(mention: Mention, wanted: str) -> tuple[float | str | date, ...]:
    if wanted in ("lowest", "highest"):
        return (mention.value,)
    if isinstance(mention.value, str):
        # A day comes before the month or year that holds it, whichever end is wanted.
        return (bounds(mention.value)[wanted == "first"],)
    return _date_of(mention), mention.snippet.number, not mention.features.get("earlier")


def _date_of(number: Mention) -> str:
    """The nearest date in its sentence, or else its note's."""
    snippet, own = number.snippet, Hit(number.place, number.place + 1)
    written = [each for each in snippet.sentence.dates if each.values]
    nearest = max(
        written, key=lambda each: snippet.closeness(own, snippet.place_at(each.start)), default=None
    )
    return nearest.values[0] if nearest else snippet.note.date
