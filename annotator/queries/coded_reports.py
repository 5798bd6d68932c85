"""What a coding question's model learns from."""

from collections import defaultdict

from django.db.models import Count, Q, QuerySet

from annotator.models import UNANSWERED, Case, Question, Status, Underlining
from annotator.queries.codes import code_list
from annotator.queries.joined import JoinedNotes
from annotator.queries.scope import ids_of, with_notes
from modeling.coding import CodedReport, Progress
from modeling.coding.methods import usable


def count_coded(question: Question) -> dict[str, int]:
    return _coded(question).aggregate(
        coded=Count("pk"), final_labels=Count("pk", filter=Q(status=Status.FINAL))
    ) | {"underlined": _evidence(question).values("assignment__case").distinct().count()}


def coded_reports(question: Question, progress: Progress) -> list[CodedReport]:
    return list(reports_by_case(question, progress).values())


def reports_by_case(question: Question, progress: Progress) -> dict[int, CodedReport]:
    """The coded reports that have words, by case.

    Final codes replace imported ones, and a reviewer's doubt withdraws them.
    """
    places = defaultdict(set)
    for *key, note, start, end in _evidence(question).values_list(
        "assignment__case", "code", "note", "start", "end"
    ):
        places[tuple(key)].add((note, start, end))
    listed, ids, reports = code_list(question), ids_of(_coded(question)), dict[int, CodedReport]()
    for batch in with_notes(question, ids):
        progress("Reading records", len(reports), len(ids))
        for case, notes in batch:
            joined, document, final = JoinedNotes(notes), case.document, case.status == Status.FINAL
            codes = case.codes if final else listed.among(document.codes)
            spans = [(*span, code) for code in codes for span in joined.spans_of(places[case.pk, code])]
            report = CodedReport(joined.text, codes, joined.sections, spans, document.patient_key, final)
            if usable([report]):
                reports[case.pk] = report
    return reports


def _coded(question: Question) -> QuerySet[Case]:
    return question.cases.filter(Q(value__isnull=False) | Q(status__in=UNANSWERED, weak_label=True))


def _evidence(question: Question) -> QuerySet[Underlining]:
    return Underlining.objects.filter(assignment__case__question=question, removed_at=None)
