"""A form's results, and the records behind each count."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse

from annotator import access
from annotator.actions.listing import list_answers
from annotator.errors import Refusal
from annotator.models import Form, Question, Status
from annotator.queries.delegating.consequences import Consequences, count_excluded
from annotator.queries.form_records import STAGES, UNFINISHED_STAGES, count_stages, may_gain_records
from annotator.queries.results import WITH_VALUE, Result, in_words, results_of, select
from annotator.views.pages import ROWS_ON_A_PAGE, project_page
from modeling.forms.summaries import Bar


class Drawn(NamedTuple):
    label: str
    records: int
    link: str
    share: str
    width: str


class Card(NamedTuple):
    result: Result
    statistics: dict[str, str]
    bars: list[Drawn]
    partial: list[Drawn]
    missing: list[Drawn]
    automatic: list[Drawn]
    estimates: dict[str, Any] | None
    deciders: list[str]


def results(request: HttpRequest, pk: int) -> HttpResponse:
    form = access.as_admin(request, Form, pk)
    counts, found = count_stages(form), results_of(form)
    deciders = Consequences(form.project_id).deciders
    return project_page(
        request,
        "results/page.html",
        form,
        stages=[Bar(name, title, counts[name]) for name, (title, _) in STAGES.items() if counts[name]],
        total=sum(counts.values()),
        on_form=sum(counts.values()) - counts["not-asked"],
        unfinished=sum(counts[name] for name in UNFINISHED_STAGES),
        may_gain_records=may_gain_records(form),
        excluded_automatically=count_excluded(form, [each.question for each in found if each.automatic]),
        has_automatic=any(each.automatic for each in found),
        cards=[_card(result, sorted(deciders.get(result.question.variable, ()))) for result in found],
    )


def answers(request: HttpRequest, pk: int) -> HttpResponse:
    question = access.as_admin(request, Question, pk)
    try:
        selection = select(question, show=request.GET.get("show", WITH_VALUE), bar=request.GET.get("bar", ""))
    except Refusal:
        raise Http404 from None
    page = Paginator(selection.case_ids, ROWS_ON_A_PAGE).get_page(request.GET.get("page"))
    rows = list_answers(access.signed_in(request), question, list(page))
    return project_page(
        request,
        "results/answers.html",
        question,
        label=selection.label,
        page=page,
        rows=[(row.case, in_words(row.case), row.answers) for row in rows],
    )


def _card(result: Result, deciders: list[str]) -> Card:
    """`deciders` are the variables whose automatic answers can keep the question from being asked."""
    address, summary = reverse("answers", args=[result.question.pk]), result.summary
    # A histogram is drawn to its tallest bar, since its shape is what matters.
    full = max(bar.records for bar in summary.bars) if summary.statistics else result.with_value

    def drawn(bars: Sequence[Bar], parameter: str, whole: int, full: int, **rest: str) -> list[Drawn]:
        return [
            Drawn(
                bar.label,
                bar.records,
                f"{address}?{urlencode(rest | {parameter: bar.key})}",
                _share(bar.records, whole),
                f"{100 * bar.records / full:.2f}%",
            )
            for bar in bars
        ]

    left = result.automatic
    return Card(
        result,
        {statistic.name.replace("_", " "): statistic.text for statistic in summary.statistics},
        drawn(summary.bars, "bar", result.with_value, full),
        drawn(summary.partial, "bar", result.with_value, full),
        drawn(result.missing, "show", result.records, result.records),
        drawn(left.bars, "bar", left.records, left.records, show=Status.AUTOMATIC) if left else [],
        asdict(left.estimates) if left and left.estimates else None,
        deciders,
    )


def _share(part: int, whole: int) -> str:
    """Rounding never turns a few records into none, or most into all."""
    share = f"{part / whole:.1%}"
    return {"0.0%": "<0.1%", "100.0%": ">99.9%"}.get(share, share) if 0 < part < whole else share
