"""Suggestions from a model or rules that run elsewhere: sending them, and how good they are."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator import access
from annotator.actions.importing import uploads
from annotator.api.jobs import JobSerializer, started
from annotator.api.parsing import Number, valid
from annotator.errors import Refusal
from annotator.formats import limits
from annotator.models import Form, Project
from annotator.queries.outside_scores import scored_sources

MOST_SUGGESTIONS = 20_000


class SentSuggestionSerializer(serializers.Serializer):
    record = serializers.CharField(max_length=limits.ID_CHARACTERS, help_text="The record's own id.")
    variable = serializers.CharField(max_length=300)
    value = serializers.JSONField(allow_null=True, help_text="As in an answer. Null is “not documented”.")
    quote = serializers.CharField(
        max_length=limits.QUOTE_CHARACTERS, allow_blank=True, allow_null=True, default=None
    )
    confidence = Number(min_value=0, max_value=1, allow_null=True, default=None)

    def to_internal_value(self, data: object) -> dict:
        if isinstance(data, dict) and (unknown := data.keys() - self.fields.keys()):
            raise Refusal(f"A suggestion has no field {min(unknown)[:100]!r}.")
        return super().to_internal_value(data)


class SentSourceSerializer(serializers.Serializer):
    name = serializers.CharField(
        max_length=limits.SOURCE_NAME_CHARACTERS, help_text="It replaces a source of this name."
    )
    suggestions = serializers.ListField(
        child=SentSuggestionSerializer(), min_length=1, max_length=MOST_SUGGESTIONS
    )


class ShareSerializer(serializers.Serializer):
    count = serializers.IntegerField()
    total = serializers.IntegerField()
    low = serializers.FloatField(
        source="interval.low", allow_null=True, help_text="Of the exact 95% interval."
    )
    high = serializers.FloatField(source="interval.high", allow_null=True)


class OutsideScoreSerializer(serializers.Serializer):
    variable = serializers.CharField(source="question.variable")
    suggestions = serializers.IntegerField(help_text="Without records that have gained notes since.")
    unsupported = ShareSerializer(help_text="Of those with quotes, the ones with a quote that was not found.")
    right = ShareSerializer(help_text="Of people's final answers, the ones that it gave.")
    in_view = serializers.IntegerField(help_text="Those answers that were given with suggestions in view.")
    paired = ShareSerializer(help_text="As `right`, where Chartlight had made a suggestion beforehand too.")
    ours = ShareSerializer(help_text="Of the same answers, the ones that Chartlight had suggested.")


class OutsideSourceSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="source.pk")
    name = serializers.CharField(source="source.name")
    created_at = serializers.DateTimeField(source="source.created_at")
    scores = OutsideScoreSerializer(many=True)


class Sources(APIView):
    @extend_schema(request=SentSourceSerializer, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Import a source's suggestions, as a job. Send more than 20,000 as a file. Admins."""
        project = access.as_admin(request, Project, pk)
        given = valid(SentSourceSerializer, request.data)
        return started(uploads.start_import_of_suggestions(access.signed_in(request), project, **given))


class FormSources(APIView):
    @extend_schema(responses=OutsideSourceSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The outside sources, each scored on the form's questions beside the suggester. Admins."""
        sources = scored_sources(access.as_admin(request, Form, pk))
        return Response(OutsideSourceSerializer(sources, many=True).data)
