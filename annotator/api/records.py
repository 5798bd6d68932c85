"""A question's records, for admins."""

from functools import cache
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.pagination import PageNumberPagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator import access
from annotator.actions import readings
from annotator.actions.listing import audit_free_text
from annotator.actions.search import search_question
from annotator.api.charts import ChartSerializer
from annotator.api.parsing import Count, valid
from annotator.api.weak_labels import ExcerptSerializer
from annotator.models import Case, Question
from annotator.queries.answer_sheets import AnswerSheet
from annotator.queries.charts import chart_of
from annotator.queries.delegating.tries import automatic_answer, certified_tries
from annotator.queries.evidence import evidence_for_admin
from annotator.queries.records import FILTER_NAMES, list_records


class Pages(PageNumberPagination):
    page_size = 200


class RecordFilterSerializer(serializers.Serializer):
    show = serializers.ChoiceField(FILTER_NAMES, default="all")


@extend_schema_field(OpenApiTypes.OBJECT)
class AutomaticAnswer(serializers.Field):
    """Of a case. Tries are looked up once for each question of a list."""

    def __init__(self) -> None:
        about = "In that status, its `value` (null is not documented), `source` and `try`. Otherwise null."
        super().__init__(source="*", read_only=True, allow_null=True, help_text=about)
        self._tries = cache(lambda question: certified_tries([question])[question])

    def to_representation(self, case: Case) -> dict[str, Any] | None:
        return automatic_answer(case, self._tries(case.question_id)) if case.delegation_id else None


class RecordSerializer(serializers.ModelSerializer):
    record = serializers.CharField(source="document.key", help_text="The record's own id.")
    note_count = serializers.IntegerField(source="document.note_count")
    new_notes = serializers.BooleanField(source="has_new_notes", help_text="Since it was answered.")
    note_withdrawn = serializers.BooleanField(help_text="Since someone opened it, so work may rest on it.")
    underlined = serializers.BooleanField()
    label = serializers.BooleanField(source="final_label", allow_null=True, help_text="The final label.")  # type: ignore[assignment]
    codes = serializers.ListField(child=serializers.CharField(), help_text="The final codes.")
    sent_at = serializers.DateTimeField(source="entry.sent_at", allow_null=True)
    sent_to = serializers.IntegerField(source="entry.sent_to_id", allow_null=True, help_text="A user's id.")
    automatic = AutomaticAnswer()

    class Meta:
        model = Case
        fields = [
            "id",
            "record",
            "note_count",
            "weak_label",
            "score",
            "underlined",
            "status",
            "label",
            "codes",
            "value",
            "missing",
            "new_notes",
            "note_withdrawn",
            "sent_at",
            "sent_to",
            "automatic",
        ]


class SearchSerializer(RecordFilterSerializer):
    text = serializers.CharField(max_length=10_000, help_text="Part of an id, or a keyword query.")
    within = serializers.ChoiceField(["ids", "notes"], default="ids")
    start = Count(default=0, help_text="The last answer's `searched`, to go on from there.")


class FoundSerializer(ExcerptSerializer):
    entry = serializers.IntegerField(help_text="The id of the record on the form.")
    awaits_review = serializers.BooleanField(help_text="Only such a record can be sent.")


class FindingsSerializer(serializers.Serializer):
    found = FoundSerializer(many=True)
    searched = serializers.IntegerField()
    records = serializers.IntegerField(help_text="The search is complete when `searched` reaches this.")
    at_least = serializers.IntegerField(help_text="How many records from `start` on are known to match.")
    at_most = serializers.IntegerField(help_text="How many may. The count is exact if the two are equal.")


@extend_schema(parameters=[RecordFilterSerializer])
class Records(ListAPIView):
    """A question's records, the likeliest first. Admins."""

    serializer_class = RecordSerializer
    pagination_class = Pages

    def get_queryset(self) -> QuerySet[Case]:
        question = access.as_admin(self.request, Question, self.kwargs["pk"])
        return list_records(question, **valid(RecordFilterSerializer, self.request.query_params))

    def paginate_queryset(self, queryset: Any) -> list[Any]:
        cases = list(super().paginate_queryset(queryset) or [])
        audit_free_text(access.signed_in(self.request), cases)
        return cases


class Search(APIView):
    @extend_schema(request=SearchSerializer, responses=FindingsSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Count the matching records, and list up to 50. A POST keeps the words out of logs. Admins."""
        question = access.as_admin(request, Question, pk)
        findings = search_question(
            access.signed_in(request), question, **valid(SearchSerializer, request.data)
        )
        return Response(FindingsSerializer(findings).data)


class RecordDetail(APIView):
    @extend_schema(responses=ChartSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """A record with the active model's highlights and everyone's work. Admins."""
        case = access.as_admin(request, Case, pk)
        user = access.signed_in(request)
        readings.open_as_admin(user, case)
        chart = chart_of(case.entry)
        [evidence] = evidence_for_admin(chart, [AnswerSheet(case.entry, None).line_of(case.pk)], user)
        return Response(ChartSerializer(vars(chart) | vars(evidence)).data)
