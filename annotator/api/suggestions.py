"""The versions of a form's suggester, and sentences rejected for all records."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator import access
from annotator.actions import dismissals
from annotator.actions.audit import audit
from annotator.api.parsing import Count, valid
from annotator.models import DismissedSentence, Form, Question, SuggesterVersion
from annotator.queries.suggester_state import state_of


class SuggesterVersionSerializer(serializers.ModelSerializer):
    answered = serializers.IntegerField(
        source="trained_on.answered", help_text="Records that it learned from."
    )

    class Meta:
        model = SuggesterVersion
        fields = ["version", "created_at", "answered", "encoder", "quality"]


class SuggesterSerializer(serializers.Serializer):
    version = serializers.IntegerField(source="in_use.version", default=None, help_text="The one in use.")
    waiting = serializers.IntegerField(help_text="Records in the review queue.")
    ready = serializers.IntegerField(help_text="Those of them that it has been applied to.")
    problem = serializers.CharField(help_text="Why the worker could not learn or apply it, if so.")
    versions = SuggesterVersionSerializer(many=True)


class SentencePlaceSerializer(serializers.Serializer):
    note = Count(max_value=2**63 - 1)
    start = Count(help_text="Anywhere in the sentence.")


class DismissalSerializer(serializers.ModelSerializer):
    author = serializers.CharField(source="user.name")

    class Meta:
        model = DismissedSentence
        fields = ["id", "text", "author", "created_at"]


class Suggester(APIView):
    @extend_schema(responses=SuggesterSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The versions of the form's suggester, and how far it has been applied. Admins."""
        return Response(SuggesterSerializer(state_of(access.as_admin(request, Form, pk))).data)


class Dismiss(APIView):
    @extend_schema(request=SentencePlaceSerializer, responses=DismissalSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Reject a sentence that patients' notes share, in all of the question's records. Safe to repeat."""
        assignment = access.own_assignment(request, pk)
        dismissal = dismissals.dismiss(assignment, **valid(SentencePlaceSerializer, request.data))
        return Response(DismissalSerializer(dismissal).data)


class Dismissals(APIView):
    @extend_schema(responses=DismissalSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The sentences rejected for all records. Admins."""
        question = access.as_admin(request, Question, pk)
        audit(access.signed_in(request), question.project_id, "sentences.read", question=question.pk)
        active = question.dismissals.filter(restored_at=None).select_related("user")
        return Response(DismissalSerializer(active, many=True).data)


class DismissalDetail(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Let the sentence be evidence again. Whoever rejected it, and admins."""
        dismissals.restore(access.signed_in(request), access.dismissal(request, pk))
        return Response(status=204)
