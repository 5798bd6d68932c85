"""Trying and saving the rule that gives weak labels."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator import access
from annotator.actions import weak_labels
from annotator.api.jobs import JobSerializer, started
from annotator.api.parsing import valid
from annotator.models import LabelRule, Question


class LabelRuleSerializer(serializers.ModelSerializer):
    class Meta:
        model = LabelRule
        fields = ["source", "pattern", "ignore_context", "ignore_hypothetical"]
        extra_kwargs = {"pattern": {"max_length": 100_000}}


class ExcerptSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="case")
    record = serializers.CharField(help_text="The record's own id.")
    before = serializers.CharField()
    match = serializers.CharField()
    after = serializers.CharField()


class EstimateSerializer(serializers.Serializer):
    records = serializers.IntegerField()
    sampled = serializers.IntegerField(help_text="How many of them were tried, chosen at random.")
    positives = serializers.IntegerField(help_text="In the sample.")
    unlabelled = serializers.IntegerField(help_text="In the sample.")
    expected_positives = serializers.IntegerField(help_text="In all records. Exact if all were sampled.")
    at_least = serializers.IntegerField(help_text="How many of all records are known to be positive.")
    at_most = serializers.IntegerField(help_text="How many may be.")
    examples = ExcerptSerializer(many=True)
    ignored = ExcerptSerializer(many=True, help_text="Mentions that did not count.")
    common_codes = serializers.ListField(child=serializers.CharField(), help_text="In the sample.")


def _rule(request: Request, pk: int) -> LabelRule:
    question = access.as_admin(request, Question, pk)
    return LabelRule(question=question, **valid(LabelRuleSerializer, request.data))


class WeakLabelPreview(APIView):
    @extend_schema(request=LabelRuleSerializer, responses=EstimateSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Example hits and a count, without saving. Admins."""
        estimate = weak_labels.preview_rule(access.signed_in(request), _rule(request, pk))
        return Response(EstimateSerializer(estimate).data)


class WeakLabels(APIView):
    @extend_schema(responses=LabelRuleSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The rule in force; 404 if there is none. Admins."""
        rule = access.as_admin(request, Question, pk).label_rule
        if rule is None:
            raise NotFound("The question has no weak labels yet.")
        return Response(LabelRuleSerializer(rule).data)

    @extend_schema(request=LabelRuleSerializer, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Label every record by this rule, as a job. Later imports follow it too. Admins."""
        return started(weak_labels.start_labelling(access.signed_in(request), _rule(request, pk)))
