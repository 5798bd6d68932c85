"""What admins can read: records, exports and the audit log."""

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.pagination import PageNumberPagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator import access
from annotator.actions import assignments, exports
from annotator.actions.search import search
from annotator.api.charts import ChartSerializer
from annotator.api.parsing import Count, valid
from annotator.api.weak_labels import ExcerptSerializer
from annotator.formats.exports import FORMATS
from annotator.models import AuditEvent, Case, Project, Question
from annotator.queries.exports import count_export
from annotator.queries.records import FILTERS, list_records


class Pages(PageNumberPagination):
    page_size = 200


class RecordFilterSerializer(serializers.Serializer):
    show = serializers.ChoiceField(list(FILTERS), default="all")


class RecordSerializer(serializers.ModelSerializer):
    key = serializers.CharField(source="document.key")
    notes = serializers.IntegerField(source="document.note_count")
    underlined = serializers.BooleanField()

    class Meta:
        model = Case
        fields = [
            "id",
            "key",
            "notes",
            "weak_label",
            "score",
            "underlined",
            "status",
            "label",
            "codes",
            "has_new_notes",
        ]


class SearchSerializer(RecordFilterSerializer):
    text = serializers.CharField(max_length=10_000, help_text="Part of an id, or a keyword query.")
    within = serializers.ChoiceField(["ids", "notes"], default="ids")
    start = Count(default=0, help_text="The last answer's `searched`, to go on from there.")


class FindingsSerializer(serializers.Serializer):
    found = ExcerptSerializer(many=True)
    searched = serializers.IntegerField()
    records = serializers.IntegerField(help_text="The search is complete when `searched` reaches this.")


class ExportOptionsSerializer(serializers.Serializer):
    format = serializers.ChoiceField(list(FORMATS), default="jsonl")
    text = serializers.ChoiceField(
        ["yes", "no"], default="yes", help_text="Include notes, quotes and comments."
    )


class ExportCountsSerializer(serializers.Serializer):
    records = serializers.IntegerField()
    final_labels = serializers.IntegerField()
    underlinings = serializers.IntegerField()
    withheld = serializers.IntegerField(help_text="Answers on records that the caller may yet review.")
    highlighted = serializers.IntegerField()


class AuditEventSerializer(serializers.ModelSerializer):
    class Meta:
        model = AuditEvent
        exclude = ["project"]


@extend_schema(parameters=[RecordFilterSerializer])
class Records(ListAPIView):
    """A question's records, the likeliest first. Admins."""

    serializer_class = RecordSerializer
    pagination_class = Pages

    def get_queryset(self) -> QuerySet[Case]:
        question = access.as_admin(self.request, Question, self.kwargs["pk"])
        return list_records(question, **valid(RecordFilterSerializer, self.request.query_params))


class Search(APIView):
    @extend_schema(request=SearchSerializer, responses=FindingsSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Find records, a part of the cohort at a time. A POST keeps the words out of logs. Admins."""
        question = access.as_admin(request, Question, pk)
        findings = search(access.signed_in(request), question, **valid(SearchSerializer, request.data))
        return Response(FindingsSerializer(findings).data)


class RecordDetail(APIView):
    @extend_schema(responses=ChartSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """A record with the active model's highlights and everyone's work. Admins."""
        case = access.as_admin(request, Case, pk)
        return Response(ChartSerializer(assignments.open_as_admin(access.signed_in(request), case)).data)


class ExportCounts(APIView):
    @extend_schema(responses=ExportCountsSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """What an export would hold. Admins."""
        return Response(count_export(access.as_admin(request, Project, pk), access.signed_in(request)))


class Export(APIView):
    @extend_schema(
        parameters=[ExportOptionsSerializer],
        responses={(200, kind.content_type): OpenApiTypes.BINARY for kind in FORMATS.values()},
    )
    def get(self, request: Request, pk: int) -> StreamingHttpResponse:
        """Download the project's records, labels, underlinings or highlights. Admins."""
        project = access.as_admin(request, Project, pk)
        given = valid(ExportOptionsSerializer, request.query_params)
        kind = FORMATS[given["format"]]
        lines = exports.export(access.signed_in(request), project, kind, text=given["text"] == "yes")
        response = StreamingHttpResponse(lines, content_type=f"{kind.content_type}; charset=utf-8")
        response["Content-Disposition"] = content_disposition_header(True, kind.file_name) or ""
        return response

    def perform_content_negotiation(self, request: Request, force: bool = False) -> tuple:
        # The format is in the address, so a client may accept only that.
        return super().perform_content_negotiation(request, force=True)


class AuditLog(ListAPIView):
    """The project's audit log, newest first. Admins."""

    serializer_class = AuditEventSerializer
    pagination_class = Pages

    def get_queryset(self) -> QuerySet[AuditEvent]:
        return access.as_admin(self.request, Project, self.kwargs["pk"]).events.all()
