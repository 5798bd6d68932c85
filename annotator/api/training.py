"""Training models and choosing among their versions."""

import re

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator import access
from annotator.actions import activation, training
from annotator.actions.audit import audit
from annotator.api.jobs import JobSerializer, started
from annotator.api.parsing import Count, valid
from annotator.models import Form, Question, TrainedModel
from annotator.queries.agreement import agreements
from modeling import coding, highlighting


class SeedAndTermsSerializer(serializers.Serializer):
    seed = Count(required=False)
    terms = serializers.CharField(
        max_length=2_000_000,
        allow_blank=True,
        required=False,
        help_text="For the coding paper's methods: medical terms, one on a line, in place of those from ICD.",
    )

    def validate_terms(self, terms: str) -> list[str]:
        return [term.strip() for term in re.split(r"[\r\n,;\t]", terms) if term.strip()]


class TrainingSerializer(SeedAndTermsSerializer):
    method = serializers.ChoiceField(list({**highlighting.METHODS, **coding.METHODS}), required=False)
    settings = serializers.DictField(
        child=serializers.CharField(), required=False, help_text="See docs/models.md and docs/coding.md."
    )
    learn_from = Count(allow_null=True, required=False, help_text="Use only this user's underlinings.")
    score_on = Count(allow_null=True, required=False, help_text="Measure against only this user's.")


class HeadlineSerializer(serializers.Serializer):
    measure = serializers.CharField(help_text="`average_precision`, or for a coder `micro_f`.")
    value = serializers.FloatField()
    records = serializers.IntegerField()
    against = serializers.CharField(
        help_text="`answers` are people's. Against `weak_labels` or `imported_codes`, a model that repeats "
        "their mistakes scores well, so the figure does not say that it is right."
    )


class TrainedModelSerializer(serializers.ModelSerializer):
    headline = serializers.SerializerMethodField(help_text="Against people's answers, if there are enough.")
    active = serializers.SerializerMethodField()

    class Meta:
        model = TrainedModel
        exclude = ["question", "job", "recipe", "outcomes", "file"]

    @extend_schema_field(HeadlineSerializer(allow_null=True))
    def get_headline(self, trained: TrainedModel) -> dict[str, object] | None:
        if not (figures := trained.against_answers or trained.against_weak_labels):
            return None
        if "micro" in figures:
            headline = {"measure": "micro_f", "value": figures["micro"]["f"], "records": figures["reports"]}
        else:
            value = figures["average_precision"]
            headline = {"measure": "average_precision", "value": value, "records": figures["records"]}
        stand_in = "imported_codes" if "micro" in figures else "weak_labels"
        return headline | {"against": "answers" if trained.against_answers else stand_in}

    def get_active(self, trained: TrainedModel) -> bool:
        return trained.question.active_model_id == trained.pk


class AgreementSerializer(serializers.Serializer):
    first = serializers.CharField(source="first.username")
    second = serializers.CharField(source="second.username")
    records = serializers.IntegerField()
    shared = serializers.IntegerField(source="total.shared", help_text="Words that both underlined.")
    only_first = serializers.IntegerField(source="total.only_first")
    only_second = serializers.IntegerField(source="total.only_second")
    f1 = serializers.FloatField(allow_null=True, help_text="Mean per-record word F1.")


class Models(APIView):
    @extend_schema(responses=TrainedModelSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """Every version, newest first. Admins."""
        question = access.as_admin(request, Question, pk)
        audit(access.signed_in(request), question.project_id, "model.read", question=pk)
        return Response(TrainedModelSerializer(question.versions, many=True).data)

    @extend_schema(request=TrainingSerializer, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Train and measure a version, as a job. It takes over, unless worse or an experiment. Admins."""
        question = access.as_admin(request, Question, pk)
        given = valid(TrainingSerializer, request.data)
        return started(training.start_training(access.signed_in(request), question, **given))


class FormModels(APIView):
    @extend_schema(request=None, responses={202: JobSerializer(many=True)})
    def post(self, request: Request, pk: int) -> Response:
        """Train each yes/no or coding question that has enough labels, as a job for each. Admins."""
        jobs = training.start_training_all(access.signed_in(request), access.as_admin(request, Form, pk))
        return Response(JobSerializer(jobs, many=True).data, status=202)


class ActivateModel(APIView):
    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Highlight every record with this version and make it the active one, as a job. Admins."""
        trained = access.as_admin(request, TrainedModel, pk)
        return started(activation.start_activation(access.signed_in(request), trained))


class Agreements(APIView):
    @extend_schema(responses=AgreementSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """For each two annotators who finished the same records, the words that they share. Admins."""
        return Response(
            AgreementSerializer(agreements(access.as_admin(request, Question, pk)), many=True).data
        )
