"""Template filters that write a study's figures the same way everywhere."""

import math

from django import template

from modeling.statistics.interval import Interval

register = template.Library()

UNSUPPORTED = "cannot be estimated"


@register.filter
def percent(share: float) -> str:
    """Rounded down, since it is used for lower bounds."""
    return f"{math.floor(round(1000 * share, 6)) / 10:g}%"


@register.filter
def interval(figure: Interval | None, unit: str = "") -> str:
    """With the unit "%" or "points", a share; with "s", seconds; with "n", a count."""
    if not figure:
        return UNSUPPORTED
    spec, scale = {"%": (".1f", 100), "points": ("+.1f", 100), "s": (".1f", 1), "n": (",.0f", 1)}.get(
        unit, (".2f", 1)
    )
    value, low, high = (
        format(scale * x, spec).replace("-", "−") for x in (figure.value, figure.low, figure.high)
    )
    suffix = {"%": "%", "points": " points", "s": " s"}.get(unit, "")
    return value + suffix if figure.low == figure.high else f"{value}{suffix} ({low} to {high})"


@register.filter
def duration(hours: float) -> str:
    return f"{hours:,.{1 if hours < 10 else 0}f} hours" if hours >= 1 else f"{math.ceil(60 * hours)} min"


@register.filter
def times(first: float, second: float) -> float:
    return first * second
