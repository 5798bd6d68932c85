"""A record with a form beside it, as the reading screen gets it."""

from collections.abc import Sequence
from typing import Any

from rest_framework import serializers

from annotator.api.charts import DraftSerializer, EvidenceSerializer, GuidelineSerializer, TextSerializer
from annotator.api.parsing import Count, Number
from annotator.models import GIVEN_REASONS, Guideline, Missing, Question, Status
from annotator.queries.answer_sheets import AnswerSheet
from annotator.queries.charts import Chart
from annotator.queries.evidence import Evidence
from modeling.forms import conditions


class _ValueSerializer(DraftSerializer):
    codes = None  # type: ignore[assignment]
    value = serializers.JSONField(allow_null=True, required=False, help_text="As the answer type has it.")
    missing = serializers.ChoiceField(
        GIVEN_REASONS, allow_blank=True, required=False, help_text="Why there is no value."
    )


class FormDraftSerializer(_ValueSerializer):
    typed = serializers.CharField(
        max_length=10_000,
        allow_blank=True,
        required=False,
        help_text="What is no value yet, such as half a date.",
    )


class FormAnswerSerializer(_ValueSerializer):
    id = serializers.IntegerField(read_only=True)
    active_seconds = Number(min_value=0, max_value=86_400, required=False, help_text="On this question.")
    guideline_version = Count(required=False, write_only=True, help_text="As shown. By default, the latest.")
    replaces = Count(
        max_value=2**63 - 1,
        required=False,
        write_only=True,
        help_text="The id of the caller's answer as shown, or 0 for none. If there is a later one: 409.",
    )


class ResultSerializer(serializers.Serializer):
    status = serializers.ChoiceField(Status.choices)
    value = serializers.JSONField(allow_null=True)
    missing = serializers.ChoiceField(Missing.choices, allow_blank=True)


class AskedSerializer(serializers.ModelSerializer):
    logic = serializers.SerializerMethodField(help_text="The condition, parsed.")

    class Meta:
        model = Question
        fields = ["id", "variable", "section", "text", "kind", "options", "required", "logic", "exclusions"]

    def get_logic(self, question: Question) -> conditions.Condition:
        return conditions.parse(question.condition)


class LineSerializer(serializers.Serializer):
    question = AskedSerializer()
    retired = serializers.BooleanField(help_text="It is no longer asked.")
    guideline = GuidelineSerializer()
    assignment = serializers.IntegerField(allow_null=True, help_text="Underlinings go to its route.")
    editable = serializers.BooleanField(help_text="The caller may answer it, where its condition holds.")
    answer = FormAnswerSerializer(allow_null=True, help_text="The caller's latest.")
    draft = FormDraftSerializer(allow_null=True, help_text="What they have typed or chosen since.")
    settled = ResultSerializer(
        allow_null=True, help_text="A final or automatic answer that is not the caller's."
    )
    result = ResultSerializer(allow_null=True, help_text="Where it stands; for admins only.")
    evidence = EvidenceSerializer()


class SheetSerializer(serializers.Serializer):
    chart = TextSerializer()
    facts = serializers.DictField(help_text="What conditions name outside the form. Null is not known yet.")
    lines = LineSerializer(many=True, help_text="One for each question, in order.")


def sheet_of(chart: Chart, sheet: AnswerSheet, evidence: Sequence[Evidence]) -> dict[str, Any]:
    versions = Guideline.objects.filter(question__form=chart.entry.form_id).order_by("version")
    guidelines = {guideline.question_id: guideline for guideline in versions}
    lines = [
        {
            "question": line.question,
            "retired": line.question.retired_at is not None,
            "guideline": guidelines[line.question.pk],
            "assignment": line.assignment and line.assignment.pk,
            "editable": line.is_editable,
            "answer": line.own,
            "draft": line.assignment and line.assignment.draft,
            "settled": line.settled,
            "result": None if sheet.reading else line.resolution if line.case.delegation_id else line.case,
            "evidence": shown,
        }
        for line, shown in zip(sheet.lines, evidence, strict=True)
    ]
    return {"chart": chart, "facts": sheet.facts, "lines": lines}
