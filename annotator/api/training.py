"""Training models and choosing among their versions."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator import access
from annotator.actions import highlights, training
from annotator.api.jobs import JobSerializer, started
from annotator.api.parsing import Count, Number, valid
from annotator.models import Question, TrainedModel
from modeling.highlighting import METHODS


class TrainingSerializer(serializers.Serializer):
    method = serializers.ChoiceField(list(METHODS), required=False)
    seed = Count(required=False)
    settings = serializers.DictField(child=Number(), required=False, help_text="See docs/models.md.")


class TrainedModelSerializer(serializers.ModelSerializer):
    active = serializers.SerializerMethodField()

    class Meta:
        model = TrainedModel
        exclude = ["question", "job", "file"]

    def get_active(self, trained: TrainedModel) -> bool:
        return trained.question.active_model_id == trained.pk


class Models(APIView):
    @extend_schema(responses=TrainedModelSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """Every version, newest first. Admins."""
        return Response(
            TrainedModelSerializer(access.as_admin(request, Question, pk).versions, many=True).data
        )

    @extend_schema(request=TrainingSerializer, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Train a new version and highlight every record with it, as a job. Admins."""
        question = access.as_admin(request, Question, pk)
        given = valid(TrainingSerializer, request.data)
        return started(training.start_training(access.signed_in(request), question, **given))


class ActivateModel(APIView):
    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Highlight every record with this version and make it the active one, as a job. Admins."""
        trained = access.as_admin(request, TrainedModel, pk)
        return started(highlights.start_activation(access.signed_in(request), trained))
