"""A person's own work on a form: taking a record, and answering its questions in one reading."""

from typing import Any

from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator import access
from annotator.actions import drafts, readings, reviews
from annotator.actions.suggestions import give_suggestions
from annotator.api.answer_sheets import FormAnswerSerializer, FormDraftSerializer, SheetSerializer, sheet_of
from annotator.api.assignments import FinishSerializer, QueueSerializer
from annotator.api.parsing import Number, valid
from annotator.models import Entry, Form, Reading, Task
from annotator.queries import queues
from annotator.queries.answer_sheets import AnswerSheet
from annotator.queries.charts import chart_of
from annotator.queries.evidence import evidence_for_admin, evidence_for_reader

TASKS = [Task.REVIEW, Task.ADJUDICATE]


class FormTaskSerializer(serializers.Serializer):
    task = serializers.ChoiceField(TASKS)


class ReadingSerializer(SheetSerializer):
    id = serializers.IntegerField()
    task = serializers.ChoiceField(Task.choices)
    state = serializers.ChoiceField(Reading.State.choices)
    taken = serializers.BooleanField(help_text="It is unfinished, and someone else has the record now.")


class FormHandoutSerializer(serializers.Serializer):
    reading = ReadingSerializer(allow_null=True, help_text="Null when no record is free.")
    previous = serializers.IntegerField(allow_null=True, help_text="The reading finished before it.")
    queue = QueueSerializer()
    locked = serializers.BooleanField(help_text="The form is locked, so work can only be looked at.")


class DraftsSerializer(serializers.Serializer):
    drafts = serializers.DictField(child=FormDraftSerializer(), help_text="By variable.")


class AnswersSerializer(FinishSerializer):
    answers = serializers.DictField(child=FormAnswerSerializer(), help_text="By variable.")
    active_seconds = Number(min_value=0, max_value=86_400, required=False)
    saw_full_text = serializers.BooleanField(required=False)


class ReceiptSerializer(serializers.Serializer):
    answers = serializers.DictField(
        child=FormAnswerSerializer(), help_text="The caller's latest, by variable."
    )
    unanswered = serializers.ListField(
        child=serializers.CharField(),
        help_text="Variables still asked of them. If none, the reading is finished.",
    )


def _handout(request: Request, form: Form, task: str, reading: Reading | None) -> Response:
    user = access.signed_in(request)
    handout = {
        "reading": reading and _opened(reading),
        "previous": queues.reading_before(form, task, user, reading.finished_at if reading else None),
        "queue": queues.count_queue(form, task, user),
        "locked": form.locked_at is not None,
    }
    return Response(FormHandoutSerializer(handout).data)


def _opened(reading: Reading) -> dict[str, Any]:
    sheet, chart = readings.open_reading(reading), chart_of(reading.entry)
    suggestions = give_suggestions(sheet, sheet.lines, chart.notes)
    return {
        "id": reading.pk,
        "task": reading.task,
        "state": reading.state,
        "taken": reading.state != Reading.State.FINISHED and queues.is_taken(reading),
        **sheet_of(chart, sheet, evidence_for_reader(chart, sheet.lines, suggestions)),
    }


class Next(APIView):
    @extend_schema(request=FormTaskSerializer, responses=FormHandoutSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Take the next record, or the one left open, and hold it for ten minutes. Needs the task's role."""
        access.as_member(request, Form, pk)
        task = valid(FormTaskSerializer, request.data)["task"]
        form = access.for_task(request, Form, pk, task)
        return _handout(request, form, task, readings.hand_out(access.signed_in(request), form, task))


class ReadingDetail(APIView):
    @extend_schema(responses=FormHandoutSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """Open one of the caller's own readings again."""
        reading = access.own_reading(request, pk)
        return _handout(request, reading.entry.form, reading.task, reading)


class Hold(APIView):
    @extend_schema(request=None, responses=inline_serializer("Held", {"held": serializers.BooleanField()}))
    def post(self, request: Request, pk: int) -> Response:
        """Hold the record for another ten minutes. `held` is false if someone else has it now."""
        return Response({"held": readings.keep_holding(access.own_reading(request, pk))})


class Drafts(APIView):
    @extend_schema(request=DraftsSerializer, responses={204: None})
    def patch(self, request: Request, pk: int) -> Response:
        """Keep what is typed or chosen until it is handed in. Questions that are not named keep theirs."""
        reading = access.own_reading(request, pk)
        given = valid(DraftsSerializer, request.data)["drafts"]
        drafts.save_drafts(reading, {variable: drafts.Draft(**each) for variable, each in given.items()})
        return Response(status=204)


class Answers(APIView):
    @extend_schema(request=AnswersSerializer, responses=ReceiptSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Hand in answers, all or none, or change one's own. Earlier answers are kept. Safe to repeat."""
        reading, given = access.own_reading(request, pk), valid(AnswersSerializer, request.data)
        answers = {variable: reviews.Answer(**each) for variable, each in given.pop("answers").items()}
        sheet = reviews.give_answers(reading, answers, **given)
        receipt = {
            "answers": {line.question.variable: line.own for line in sheet.lines if line.own},
            "unanswered": [line.question.variable for line in sheet.unanswered()],
        }
        return Response(ReceiptSerializer(receipt).data)


class PutAside(APIView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        """Let others have the record. The caller can still open it."""
        readings.put_aside(access.own_reading(request, pk))
        return Response(status=204)


class EntryDetail(APIView):
    @extend_schema(responses=SheetSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """A record on a form, with its final answers and everyone's work. Admins."""
        entry, user = access.as_admin(request, Entry, pk), access.signed_in(request)
        chart, sheet = chart_of(entry), AnswerSheet(entry, None)
        for line in sheet.lines[:1]:
            readings.open_as_admin(user, line.case)
        return Response(
            SheetSerializer(sheet_of(chart, sheet, evidence_for_admin(chart, sheet.lines, user))).data
        )
