"""What is asked of each document."""

import secrets
from datetime import datetime
from typing import TYPE_CHECKING

from django.db import models
from django.utils import timezone

from annotator.models.statuses import Missing, Status
from modeling.forms.answer_types import AnswerType, Value, YesNo, answer_type

if TYPE_CHECKING:
    from annotator.models.cases import Case


def new_seed() -> int:
    """A random seed for a form. It is in this module because the first migration names it here."""
    return secrets.randbelow(10**9)


class Question(models.Model):
    class CodeSystem(models.TextChoices):
        ICD_9 = "icd-9-cm", "ICD-9-CM"
        ICD_10 = "icd-10-cm", "ICD-10-CM"
        OWN = "own", "The project's own list"

    project = models.ForeignKey("Project", models.CASCADE, related_name="questions")
    form = models.ForeignKey("Form", models.CASCADE, related_name="questions")
    position = models.PositiveIntegerField(default=0)
    variable = models.CharField(
        max_length=100, help_text="Its name in conditions and exports. It never changes."
    )
    section = models.CharField(max_length=300, blank=True, help_text="A heading above it.")
    text = models.CharField(max_length=300)
    kind = models.CharField(max_length=20, default=YesNo.name, help_text="The name of its answer type.")
    options = models.JSONField(
        default=dict, help_text="The answer type's: choices, a unit, a range and so on."
    )
    required = models.BooleanField(default=True)
    condition = models.TextField(blank=True, help_text="When it is asked; empty for always.")
    exclusions = models.JSONField(
        default=dict,
        help_text="By a choice's code, the reason why it excludes the record and ends the reading.",
    )
    keywords = models.TextField(blank=True, help_text="A query whose hits are shown as evidence.")
    dictionary_row = models.JSONField(default=dict, help_text="Its REDCap field, if it came from one.")
    retired_at = models.DateTimeField(null=True, help_text="Since then it is not asked. Its answers stay.")
    code_system = models.CharField(
        max_length=10, choices=CodeSystem, blank=True, help_text="Only where it asks for codes."
    )
    own_codes = models.JSONField(default=dict, help_text="Descriptions of codes beyond the system's.")
    annotators_see_highlights = models.BooleanField(default=False)
    shows_suggestions = models.BooleanField(default=True, help_text="Whether reviewers see the form's.")
    underline_twice = models.PositiveSmallIntegerField(
        default=10, help_text="The percentage of records that go to a second annotator."
    )
    target_recall = models.PositiveSmallIntegerField(default=95, help_text="In percent.")
    retrain_after = models.PositiveIntegerField(null=True, help_text="New answers that start a training run.")
    label_rule = models.ForeignKey("LabelRule", models.SET_NULL, null=True, related_name="+")
    active_model = models.ForeignKey("TrainedModel", models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        ordering = ["form_id", "position", "pk"]
        constraints = [
            models.UniqueConstraint(fields=["project", "variable"], name="one_question_for_a_variable")
        ]

    @property
    def answer_type(self) -> AnswerType:
        """Built again only when what it is made from has been replaced."""
        parts = (self.kind, self.options, self.code_system and self.own_codes)
        made_from, built = self.__dict__.get("_answer_type", ((None,) * 3, None))
        if any(now is not then for now, then in zip(parts, made_from, strict=True)):
            codes = {"system": str(self.code_system), "own": self.own_codes} if self.code_system else {}
            built = answer_type(self.kind, self.options | codes)
            self.__dict__["_answer_type"] = (parts, built)
        return built

    @property
    def guideline(self) -> str:
        return self.guidelines.latest().text

    @property
    def locked_at(self) -> datetime | None:
        return self.form.locked_at

    @property
    def asked_cases(self) -> models.QuerySet["Case"]:
        """The cases that the question is asked of, or may yet be."""
        return self.cases.exclude(status=Status.NOT_ASKED)

    @property
    def is_asked_of_all(self) -> bool:
        """Whether every record must answer it. Only then does a random sample of the records measure it."""
        above = self.form.questions.filter(position__lt=self.position).exclude(exclusions={})
        return self.required and not (
            self.condition or self.form.condition or self.retired_at or above.exists()
        )

    @property
    def has_evidence(self) -> bool:
        """Whether anything but its wording can point a reviewer to passages."""
        keywords = [self.keywords, *(choice.keywords for choice in self.answer_type.categories)]
        return any([*keywords, self.label_rule_id, self.active_model_id])

    def describe(self, value: Value | None, missing: str) -> str:
        """An answer in words."""
        return Missing(missing).label if missing else self.answer_type.display(value)


class Guideline(models.Model):
    """One version of what a reviewer reads of a question: its wording, instructions and options."""

    question = models.ForeignKey(Question, models.CASCADE, related_name="guidelines")
    version = models.PositiveIntegerField()
    wording = models.CharField(max_length=300)
    text = models.TextField(blank=True)
    kind = models.CharField(max_length=20, default=YesNo.name)
    options = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        get_latest_by = "version"
        constraints = [models.UniqueConstraint(fields=["question", "version"], name="one_guideline_version")]


class LabelRule(models.Model):
    """Where a question's weak labels come from."""

    class Source(models.TextChoices):
        COLUMN = "column", "a column"
        CODES = "codes", "billing codes"
        QUERY = "query", "a keyword query"

    question = models.ForeignKey(Question, models.CASCADE, related_name="+")
    source = models.CharField(max_length=10, choices=Source)
    pattern = models.TextField(
        blank=True,
        help_text="The query, the code patterns, or a column's name (empty for the labels imported with "
        "this question).",
    )
    ignore_context = models.BooleanField(default=False, help_text="Ignore negated and family mentions.")
    ignore_hypothetical = models.BooleanField(default=False, help_text="Ignore hypothetical mentions.")
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    @property
    def ignored(self) -> dict[str, bool]:
        """The rule's switches, as keyword arguments for `Query.search`."""
        return {"ignore_context": self.ignore_context, "ignore_hypothetical": self.ignore_hypothetical}


class LockedReport(models.Model):
    """A form's or a question's figures at the lock. They name no record, so an erasure leaves them whole."""

    form = models.ForeignKey("Form", models.CASCADE, related_name="reports")
    question = models.OneToOneField(Question, models.CASCADE, null=True, related_name="+")
    figures = models.JSONField()
    records_erased = models.PositiveIntegerField(default=0, help_text="Of those that the figures count.")
