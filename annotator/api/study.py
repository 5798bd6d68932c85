"""The figures of a form or a question, and a question's random samples and lock."""

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator import access
from annotator.actions import forms, samples
from annotator.api.parsing import Count, valid
from annotator.errors import Refusal
from annotator.models import Form, Question, Sample
from annotator.queries.study.form_report import form_figures
from annotator.queries.study.report import figures_of


class SampleSerializer(serializers.ModelSerializer):
    size = Count()
    seed = Count(max_value=10**9, required=False, help_text="By default, a random one.")

    class Meta:
        model = Sample
        fields = ["id", "kind", "size", "seed", "strata", "created_at"]
        read_only_fields = ["strata"]


class Figures(APIView):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, pk: int) -> Response:
        """Every figure of the study report, and what an audit would cost: see docs/api.md. Admins."""
        question = access.as_admin(request, Question, pk)
        if not question.answer_type.has_label:
            raise Refusal(
                f"This question's figures are among its form's, at forms/{question.form_id}/study/."
            )
        return Response(figures_of(question))


class Samples(APIView):
    @extend_schema(responses=SampleSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The samples drawn so far. Admins."""
        return Response(SampleSerializer(access.as_admin(request, Question, pk).samples, many=True).data)

    @extend_schema(request=SampleSerializer, responses={201: SampleSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Draw an audit or a validation sample of the unread records. It cannot be withdrawn. Admins."""
        question = access.as_admin(request, Question, pk)
        sample = samples.draw_sample(
            access.signed_in(request), question, **valid(SampleSerializer, request.data)
        )
        return Response(SampleSerializer(sample).data, status=201)


class Lock(APIView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        """Lock the question's form for good: it takes no more answers, records or models. Admins."""
        forms.lock_form(access.signed_in(request), access.as_admin(request, Question, pk).form)
        return Response(status=204)


class FormStudy(APIView):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, pk: int) -> Response:
        """The flow of records, and each question's progress and agreement: see docs/api.md. Admins."""
        return Response(form_figures(access.as_admin(request, Form, pk)))
