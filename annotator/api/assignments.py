"""A person's own work on one question: taking a record, underlining it, answering yes or no."""

from typing import Any

from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator import access
from annotator.actions import drafts, readings, reviews, underlinings
from annotator.actions.suggestions import give_suggestions
from annotator.api.charts import (
    ChartSerializer,
    DraftSerializer,
    GuidelineSerializer,
    MarksSerializer,
    PlaceSerializer,
    QuotedPlaceSerializer,
    ReviewSerializer,
)
from annotator.api.parsing import Count, valid
from annotator.errors import Refusal
from annotator.models import Assignment, Missing, Question, Reading, Task
from annotator.queries import queues
from annotator.queries.charts import chart_of
from annotator.queries.evidence import evidence_for_reader, marks_of

MAX_CHANGES = 10_000
LABELS = {"yes": True, "no": False, "unsure": None}


class TaskSerializer(serializers.Serializer):
    task = serializers.ChoiceField(Task.choices)


class AssignmentSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    task = serializers.ChoiceField(Task.choices)
    state = serializers.ChoiceField(Reading.State.choices)
    review = ReviewSerializer(allow_null=True, help_text="The caller's latest answer.")
    draft = DraftSerializer(allow_null=True, help_text="What they have typed since.")
    overruled = serializers.BooleanField(help_text="An adjudicator has settled the record.")
    taken = serializers.BooleanField(help_text="It is unfinished, and someone else has the record now.")
    chart = ChartSerializer()


class QueueSerializer(serializers.Serializer):
    done = serializers.IntegerField(help_text="Records that the caller has finished.")
    left = serializers.IntegerField(help_text="Records still waiting, those held by others included.")
    aside = serializers.IntegerField(help_text="Records that the caller has put aside.")


class HandoutSerializer(serializers.Serializer):
    assignment = AssignmentSerializer(allow_null=True, help_text="Null when no record is free.")
    previous = serializers.IntegerField(allow_null=True, help_text="The assignment finished before it.")
    guideline = GuidelineSerializer()
    queue = QueueSerializer()
    locked = serializers.BooleanField(help_text="The question is locked, so work can only be looked at.")


class FinishSerializer(serializers.Serializer):
    note_count = Count(required=False, help_text="The chart's, as shown. By default, as last opened.")


class AnswerSerializer(FinishSerializer, ReviewSerializer):
    guideline_version = Count(required=False, help_text="As shown. By default, the latest.")
    replaces = Count(
        max_value=2**63 - 1,
        required=False,
        help_text="The id of the caller's answer as shown, or 0 for none. If there is a later one: 409.",
    )


class UnderliningChangeSerializer(serializers.Serializer):
    add = serializers.ListField(child=QuotedPlaceSerializer(), max_length=MAX_CHANGES, required=False)
    remove = serializers.ListField(child=PlaceSerializer(), max_length=MAX_CHANGES, required=False)
    reject = serializers.ListField(child=QuotedPlaceSerializer(), max_length=MAX_CHANGES, required=False)
    restore = serializers.ListField(child=PlaceSerializer(), max_length=MAX_CHANGES, required=False)


def _handout(request: Request, question: Question, task: str, assignment: Assignment | None) -> Response:
    user, finished = access.signed_in(request), assignment.finished_at if assignment else None
    handout = {
        "assignment": assignment and _opened(assignment),
        "previous": queues.assignment_before(question, task, user, finished),
        "guideline": question.guidelines.latest(),
        "queue": queues.count_queue(question.form, task, user, question),
        "locked": question.locked_at is not None,
    }
    return Response(HandoutSerializer(handout).data)


def _opened(assignment: Assignment) -> dict[str, Any]:
    reading, draft = assignment.reading, assignment.draft
    sheet, chart = readings.open_reading(reading), chart_of(reading.entry)
    line = sheet.line_of(assignment.case_id)
    [evidence] = evidence_for_reader(chart, [line], give_suggestions(sheet, [line], chart.notes))
    return {
        "id": assignment.pk,
        "task": assignment.task,
        "state": Reading.State.FINISHED if assignment.finished_at else reading.state,
        "review": line.own,
        "draft": draft and draft | {"codes": draft["value"] if isinstance(draft["value"], list) else []},
        "overruled": queues.is_overruled(assignment),
        "taken": not assignment.finished_at and queues.is_taken(reading),
        "chart": vars(chart) | vars(evidence),
    }


class Next(APIView):
    @extend_schema(request=TaskSerializer, responses=HandoutSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Take the next record, or the one left open, and hold it for ten minutes. Needs the task's role."""
        access.as_member(request, Question, pk)
        task = valid(TaskSerializer, request.data)["task"]
        question = access.for_task(request, Question, pk, task)
        if task != Task.UNDERLINE and not question.answer_type.has_label:
            raise Refusal("The question is not answered yes or no. Take records from its form.")
        reading = readings.hand_out(access.signed_in(request), question.form, task, question)
        assignment = reading.assignments.get(case__question=question) if reading else None
        return _handout(request, question, task, assignment)


class AssignmentDetail(APIView):
    @extend_schema(responses=HandoutSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """Open one of the caller's own assignments again."""
        assignment = access.own_assignment(request, pk)
        return _handout(request, assignment.case.question, assignment.task, assignment)


class Hold(APIView):
    @extend_schema(request=None, responses=inline_serializer("Hold", {"held": serializers.BooleanField()}))
    def post(self, request: Request, pk: int) -> Response:
        """Hold the record for another ten minutes. `held` is false if someone else has it now."""
        return Response({"held": readings.keep_holding(access.own_assignment(request, pk).reading)})


class Underlinings(APIView):
    @extend_schema(request=UnderliningChangeSerializer, responses=MarksSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Add or remove underlinings, reject or restore highlights, and get all back. Safe to repeat."""
        assignment = access.own_assignment(request, pk)
        underlinings.change_underlinings(assignment, **valid(UnderliningChangeSerializer, request.data))
        return Response(MarksSerializer(marks_of(assignment)).data)


class Finish(APIView):
    @extend_schema(request=FinishSerializer, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        """End an underlining pass: nothing else in the record is evidence."""
        underlinings.finish_underlining(
            access.own_assignment(request, pk), **valid(FinishSerializer, request.data)
        )
        return Response(status=204)


class GiveAnswer(APIView):
    @extend_schema(request=AnswerSerializer, responses=ReviewSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Answer the question, or change one's answer. Earlier answers are kept. Safe to repeat."""
        assignment = access.own_assignment(request, pk)
        question, given = assignment.case.question, valid(AnswerSerializer, request.data)
        said, codes = given.pop("answer"), given.pop("codes", [])
        if assignment.task == Task.ADJUDICATE and not given.get("comment", "").strip():
            raise Refusal("An adjudicator gives a reason. Type it, then answer.")
        of_reading = {name: given.pop(name) for name in ("note_count", "saw_full_text") if name in given}
        answer = reviews.Answer(
            value=question.answer_type.from_label(LABELS[said], codes),
            missing=Missing.UNSURE if LABELS[said] is None else "",
            **given,
        )
        sheet = reviews.give_answers(
            assignment.reading,
            {question.variable: answer},
            active_seconds=answer.active_seconds,
            **of_reading,
        )
        return Response(ReviewSerializer(sheet.line_of(assignment.case_id).own).data)


class Draft(APIView):
    @extend_schema(request=DraftSerializer, responses={204: None})
    def put(self, request: Request, pk: int) -> Response:
        """Keep an event date and comment until there is an answer to go with them."""
        assignment = access.own_assignment(request, pk)
        question, given = assignment.case.question, valid(DraftSerializer, request.data)
        draft = drafts.Draft(value=question.answer_type.from_label(None, given.pop("codes", [])), **given)
        drafts.save_drafts(assignment.reading, {question.variable: draft})
        return Response(status=204)


class PutAside(APIView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        """Let others have the record. The caller can still open it."""
        readings.put_aside(access.own_assignment(request, pk).reading)
        return Response(status=204)
