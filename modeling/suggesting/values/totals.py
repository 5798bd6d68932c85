"""Which of a record's numbers add up to its total, and which repeat or already sum others."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import accumulate

from modeling.suggesting.values.mentions import Features, Mention
from modeling.text.section_names import kinds_of

PRIOR = {
    "copy": -12.0,
    "repeat": -9.0,
    "repeated run": -5.0,
    "just said": -2.0,
    "repeats a part": -4.0,
    "sum of others": -9.0,
    "breakdown": -9.0,
    "prose elsewhere": -3.5,
    "figure elsewhere": -1.0,
    "prose among figures": -3.5,
    "stated: bias": -5.0,
    "stated: likely": 3.0,
    "stated: sum of others": 5.0,
    "stated: about the sum": 1.0,
    "stated: lone field": 3.5,
    "stated: total word": 3.5,
    "stated: too small": -4.0,
    "stated: less than the rest": -2.0,
}
_CONCLUSIONS = {"diagnosis", "impression", "assessment"}
_PLAUSIBLE = -3.0
_LONGEST_BREAKDOWN = 40
_SMALL = 3  # Up to here, a number often equals a sum of others by chance.


def with_totals(mentions: list[Mention], prior: Mapping[str, float]) -> list[Mention]:
    """Each mention as an addend, and again as the stated total if anything suggests that it is one."""
    scores = {mention: mention.score(prior) for mention in mentions}
    plausible = [each for each in mentions if scores[each] > _PLAUSIBLE and _size(each)]
    likely = [each for each in plausible if scores[each] > 0]

    def addends() -> list[Mention]:
        return [each for each in likely if each.score(prior) > 0]

    for mention in mentions:
        mention.stands_alone = False
    if likely:
        main_section = _mark_sources(mentions, likely)
        _mark_repeats(
            sorted(plausible, key=lambda each: (_section(each) != main_section, not _is_figure(each))),
            set(addends()),
        )
        _mark_breakdowns([each for each in mentions if each.ratio], set(addends()))
        _mark_sums(addends(), plausible)
    return [*mentions, *_stated(plausible, addends(), scores)]


def _size(mention: Mention) -> float:
    """A ratio is known by its whole, whichever of its numbers is wanted."""
    return mention.ratio[1] if mention.ratio else float(mention.value)


def _is_figure(mention: Mention) -> bool:
    return bool(mention.ratio) or "form=field" in mention.features


def _form(mention: Mention) -> tuple[bool, ...]:
    return tuple(bool(mention.features.get(name)) for name in ("form=field", "form=ratio", "named ratio"))


def _grade(mention: Mention) -> set[str]:
    return {
        name for name, amount in mention.features.items() if amount and "ratio" in name and "=" not in name
    }


def _kind(mention: Mention) -> tuple:
    """The items of one list are of one kind."""
    return _section(mention), _form(mention), bool(mention.features.get("in words"))


def _section(mention: Mention) -> tuple[int, int]:
    return mention.snippet.number, mention.snippet.section[0]


def _mark_sources(mentions: list[Mention], likely: list[Mention]) -> tuple[int, int]:
    """Returns the section that counts most: one with figures before prose, and a conclusion first."""
    figures = [each for each in likely if _is_figure(each)]
    concluding = [each for each in figures or likely if kinds_of(each.snippet.section[1]) & _CONCLUSIONS]
    main_section = _section((concluding or figures or likely)[0])
    parts = {each.ratio[0] for each in figures if each.ratio} - {1}
    for mention in filter(_size, mentions):
        mention.features |= {
            "figure elsewhere" if _is_figure(mention) else "prose elsewhere": _section(mention)
            != main_section,
            "prose among figures": bool(figures) and not _is_figure(mention),
            "repeats a part": not mention.ratio and mention.value in parts,
        }
    return main_section


def _mark_repeats(mentions: list[Mention], likely: set[Mention]) -> None:
    """The larger a number, the less likely it is to come twice by chance, unless both are items of a list."""
    notes: dict[tuple, int] = {}
    seen: dict[object, Mention] = {}
    pairs: set[tuple[float, float]] = set()
    kinds, last = Counter(map(_kind, likely)), None
    for mention in mentions:
        snippet, features, key = mention.snippet, mention.features, mention.ratio or mention.value
        features["copy"] = notes.setdefault((key, snippet.key), snippet.number) != snippet.number
        if earlier := seen.get(key) or seen.get(mention.value if mention.ratio else ("in a ratio", key)):
            is_apart = features["repeat in another section"] = _section(earlier) != _section(mention)
            rivals = max(1, kinds[_kind(mention)] - 1) if _kind(earlier) == _kind(mention) else 1
            spread = max(1, abs(_size(mention))) + 2 * bool(mention.ratio and mention.ratio[0])
            features["repeat"] = min(1, max(0, math.log(spread / rivals) / 3))
            features["just said"] = (
                earlier is last and not is_apart and snippet.index - earlier.snippet.index <= 1
            )
        if mention in likely:
            pair = (_size(last) if last else 0, _size(mention))
            if last and pair in pairs and sum(pair) > _SMALL and features.get("repeat in another section"):
                features["repeated run"] = last.features["repeated run"] = 1
            pairs.add(pair)
            seen[key] = last = mention
            if mention.ratio:
                seen["in a ratio", mention.value] = mention


def _mark_breakdowns(ratios: list[Mention], addends: set[Mention]) -> None:
    """Mark the ratios that break another down, as in "3 of 8 (1/5 left, 2/3 right)"."""
    for index, mention in enumerate(ratios):
        if mention not in addends:
            continue
        following = ratios[index + 1 : index + _LONGEST_BREAKDOWN]
        running = list(accumulate(map(_size, following)))
        if (
            _size(mention) > _SMALL
            and _size(mention) in running[1:]
            and not mention.features.get("breakdown")
        ):
            parts = following[: running.index(_size(mention)) + 1]
            is_next = parts[0].snippet.index - mention.snippet.index <= 1 and _grade(parts[0]) != _grade(
                mention
            )
            if is_next and sum(float(each.value) for each in parts) == mention.value:
                for part in parts:
                    part.features["breakdown"] = 1


def _mark_sums(addends: list[Mention], plausible: list[Mention]) -> None:
    """A total is the sum of all the addends but the statements of that total."""
    counts = Counter(map(_size, addends))
    sizes, values = sum(map(_size, addends)), sum(float(each.value) for each in addends)
    for mention in plausible:
        size, same = _size(mention), counts[_size(mention)]
        if mention.value and len(addends) - same > 1:
            is_set_apart = (
                size > _SMALL or mention.features.get("total word") or _form(mention) != _form(addends[0])
            )
            is_sum = math.isclose(values, (same + 1) * float(mention.value))
            is_sum = is_sum and (not mention.ratio or math.isclose(sizes, (same + 1) * size))
            mention.features["sum of others"] = is_sum and bool(is_set_apart)


def _stated(
    plausible: list[Mention], addends: list[Mention], scores: dict[Mention, float]
) -> Iterator[Mention]:
    values = {each: float(each.value) for each in addends}
    total, largest = sum(values.values()), max(values.values(), default=0)
    kinds = Counter(map(_kind, addends))
    fields = {each.value for each in plausible if "form=field" in each.features and scores[each] > 0}
    for mention in plausible:
        value, rest, own = float(mention.value), total - values.get(mention, 0), mention.features
        is_unlike = len(addends) > 2 and 2 * kinds[_kind(mention)] < len(addends)
        signs: Features = {
            "sum of others": own.get("sum of others", 0),
            "total word": own.get("total word", 0),
            "lone field": "form=field" in own and len(fields) == 1,
            "about the sum": is_unlike and value >= max(largest, _SMALL) and 0.75 * rest <= value <= 2 * rest,
        }
        if any(signs.values()):
            signs |= {
                name: own.get(name, 0) for name in ("form=field", "figure elsewhere", "prose elsewhere")
            }
            signs |= {"bias": 1, "likely": min(1, scores[mention] / 2)}
            signs |= {"too small": value < largest, "less than the rest": value < 0.75 * rest}
            features = {f"stated: {name}": amount for name, amount in signs.items()}
            yield replace(mention, stands_alone=True, features=features)
