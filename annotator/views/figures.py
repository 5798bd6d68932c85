"""Template filters that write a study's figures, times and jobs the same way everywhere."""

import math
from datetime import UTC, datetime

from django import template
from django.utils.html import format_html

from annotator.models import Job, Question

register = template.Library()

UNSUPPORTED = "cannot be estimated"
# By unit, a format and a scale. The "z" drops the sign of what rounds to zero.
_FORMATS = {
    "": ("z.2f", 1),
    "%": ("z.1f", 100),
    "points": ("+z.1f", 100),
    "s": ("z.1f", 1),
    "n": ("z,.0f", 1),
    "mean": ("z,.2f", 1),
}


@register.filter
def percent(share: float) -> str:
    """Rounded down, since it is used for lower bounds."""
    return f"{math.floor(round(1000 * share, 6)) / 10:g}%"


@register.filter
def interval(figure: dict[str, float] | None, unit: str = "") -> str:
    """An estimate with its interval.

    The unit "%" or "points" is for a share, "s" for seconds and "n" for a count; there are also "days" and
    "mean".
    """
    if not figure or figure["value"] is None:
        return UNSUPPORTED
    if unit == "days":
        return f"{figure['value']:,g}"
    spec, scale = _FORMATS[unit]
    if unit == "mean" and abs(figure["value"]) < 1:
        spec = "z.3g"
    value, low, high = (
        format(scale * figure[key], spec).replace("-", "−") for key in ("value", "low", "high")
    )
    suffix = {"%": "%", "points": " points", "s": " s"}.get(unit, "")
    return value + suffix if figure["low"] == figure["high"] else f"{value}{suffix} ({low} to {high})"


@register.filter
def setting(value: object) -> str:
    """A setting's value by significant digits, so that a small one does not read as zero."""
    return f"{value:.4g}" if isinstance(value, float) and abs(value) < 1000 else str(value)


@register.filter
def duration(hours: float) -> str:
    return f"{hours:,.{1 if hours < 10 else 0}f} hours" if hours >= 1 else f"{math.ceil(60 * hours)} min"


@register.filter
def times(first: float, second: float) -> float:
    return first * second


@register.filter
def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@register.filter
def moment(at: datetime | None) -> str:
    if at is None:
        return ""
    return format_html(
        '<time datetime="{}">{} UTC</time>', at.isoformat(), f"{at.astimezone(UTC):%Y-%m-%d %H:%M}"
    )


@register.filter
def job_title(job: Job, page_question: Question | None = None) -> str:
    """It names the job's question, unless the page is about that one. An import is for the whole project."""
    if job.question is None or job.question == page_question or job.kind == Job.Kind.IMPORT:
        return job.get_kind_display()
    return f"{job.get_kind_display()} for “{job.question.text}”"
