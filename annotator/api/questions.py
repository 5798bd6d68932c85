"""Questions, and how far each has come."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator import access
from annotator.actions import questions
from annotator.api.parsing import Count, valid
from annotator.formats.code_lists import read_code_list, write_code_list
from annotator.models import Project, Question
from annotator.queries.progress import progress_of


class OwnCodes(serializers.CharField):
    def run_validation(self, data: Any = serializers.empty) -> Any:
        return read_code_list(super().run_validation(data))

    def to_representation(self, value: Any) -> str:
        return write_code_list(value)


class QuestionChangeSerializer(serializers.ModelSerializer):
    guideline = serializers.CharField(max_length=50_000, allow_blank=True, required=False)
    own_codes = OwnCodes(allow_blank=True, required=False, help_text="A line for each: code, description.")

    class Meta:
        model = Question
        fields = [
            "text",
            "guideline",
            "own_codes",
            "annotators_see_highlights",
            "underline_twice",
            "retrain_after",
            "review_twice",
            "reviewers",
            "without_highlights",
            "target_recall",
        ]
        extra_kwargs = {
            "underline_twice": {"max_value": 100},
            "review_twice": {"max_value": 100},
            "without_highlights": {"max_value": 90},
            "target_recall": {"min_value": 50, "max_value": 99},
            "retrain_after": {"min_value": 1, "max_value": 10**6},
        }


class QuestionSerializer(QuestionChangeSerializer):
    note_types = serializers.ListField(
        child=serializers.CharField(max_length=200), max_length=1000, required=False
    )
    days_before = Count(allow_null=True, required=False)
    days_after = Count(allow_null=True, required=False)

    class Meta(QuestionChangeSerializer.Meta):
        fields = [
            "id",
            *QuestionChangeSerializer.Meta.fields,
            "code_system",
            "note_types",
            "days_before",
            "days_after",
            "locked_at",
        ]
        read_only_fields = ["locked_at"]


class ProgressSerializer(serializers.Serializer):
    records = serializers.IntegerField()
    weak_positives = serializers.IntegerField()
    weak_negatives = serializers.IntegerField()
    underlined = serializers.IntegerField(help_text="Records with a finished underlining pass.")
    underlinings = serializers.IntegerField()
    unread = serializers.IntegerField()
    pending = serializers.IntegerField(help_text="Awaiting another review.")
    unsettled = serializers.IntegerField(help_text="Unsure or disputed.")
    final = serializers.IntegerField()
    final_positives = serializers.IntegerField()


class Questions(APIView):
    @extend_schema(responses=QuestionSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The project's questions. Any member."""
        return Response(QuestionSerializer(access.as_member(request, Project, pk).questions, many=True).data)

    @extend_schema(request=QuestionSerializer, responses={201: QuestionSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Ask a question of every record. Its code system, note types and window are fixed now. Admins."""
        project = access.as_admin(request, Project, pk)
        given = valid(QuestionSerializer, request.data)
        question = questions.create_question(access.signed_in(request), project, **given)
        return Response(QuestionSerializer(question).data, status=201)


class QuestionDetail(APIView):
    @extend_schema(responses=QuestionSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """One question. Any member."""
        return Response(QuestionSerializer(access.as_member(request, Question, pk)).data)

    @extend_schema(request=QuestionChangeSerializer, responses=QuestionSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        """Change a question. Each guideline is a new version; the wording is fixed once answered. Admins."""
        question = access.as_admin(request, Question, pk)
        given = valid(QuestionChangeSerializer, request.data, partial=True)
        questions.change_question(access.signed_in(request), question, **given)
        return Response(QuestionSerializer(question).data)


class QuestionProgress(APIView):
    @extend_schema(responses=ProgressSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """Counts for each step of the loop. Admins."""
        return Response(ProgressSerializer(progress_of(access.as_admin(request, Question, pk))).data)
