"""Where each document stands on a question, and the random samples drawn of them."""

from django.db import models
from django.db.models.functions import Coalesce
from django.utils import timezone

from annotator.models.statuses import Missing, Status

_PRIORITY = Coalesce(
    "score",
    models.Case(
        models.When(weak_label=True, then=0.75), models.When(weak_label=False, then=0.25), default=0.5
    ),
)


class Sample(models.Model):
    """A seeded random draw from the records that no reviewer had been handed."""

    class Kind(models.TextChoices):
        AUDIT = "audit"
        VALIDATION = "validation"

    question = models.ForeignKey("Question", models.CASCADE, related_name="samples")
    kind = models.CharField(max_length=10, choices=Kind)
    seed = models.PositiveIntegerField()
    strata = models.JSONField(help_text="Each one's name, size and number drawn.")
    records = models.PositiveIntegerField(help_text="The question's, at the draw.")
    target_recall = models.PositiveSmallIntegerField(help_text="The question's, at the draw.")
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        ordering = ["pk"]

    @property
    def frame(self) -> int:
        return sum(stratum["size"] for stratum in self.strata)

    @property
    def size(self) -> int:
        return sum(stratum["drawn"] for stratum in self.strata)


class Case(models.Model):
    """One record under one question: what weak labels and the model say of it, and its result."""

    question = models.ForeignKey("Question", models.CASCADE, related_name="cases", db_index=False)
    entry = models.ForeignKey("Entry", models.CASCADE, related_name="cases")
    document = models.ForeignKey("Document", models.CASCADE, related_name="cases")
    imported_label = models.BooleanField(null=True)
    weak_label = models.BooleanField(null=True)
    score = models.FloatField(null=True, help_text="The active model's.")
    doubt = models.FloatField(default=0, help_text="The active model's.")
    priority = models.GeneratedField(expression=_PRIORITY, output_field=models.FloatField(), db_persist=True)
    handed_score = models.FloatField(null=True, help_text="When the first reviewer was handed the record.")
    sample = models.ForeignKey(Sample, models.RESTRICT, null=True, related_name="cases")
    stratum = models.PositiveSmallIntegerField(
        null=True, help_text="In the latest validation sample's frame."
    )
    # The rest follows from people's answers and delegations, and only `actions.settling` writes it.
    status = models.CharField(max_length=10, choices=Status, default=Status.UNREAD)
    asked = models.BooleanField(null=True, default=True, help_text="Null while that turns on another answer.")
    value = models.JSONField(null=True, help_text="The final one.")
    missing = models.CharField(max_length=20, choices=Missing, blank=True, help_text="Why there is no value.")
    label = models.BooleanField(null=True, help_text="Whether the final answer is a positive finding.")
    notes_read = models.PositiveIntegerField(null=True, help_text="The fewest that a deciding answer saw.")
    # Apart from `value`, so that nothing which reads people's answers can take it for one.
    automatic_value = models.JSONField(null=True, help_text="In that status, null is “not documented”.")
    delegation = models.ForeignKey("Delegation", models.SET_NULL, null=True, related_name="+", db_index=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["question", "document"], name="one_case"),
            models.CheckConstraint(
                condition=models.Q(status=Status.FINAL) | models.Q(label__isnull=True, value__isnull=True),
                name="only_final_has_a_value",
            ),
        ]

    @property
    def has_new_notes(self) -> bool:
        return self.notes_read is not None and self.notes_read < self.document.note_count

    @property
    def final_label(self) -> bool | None:
        """The label, if the value is yes or no. `label` also counts "not documented" as no finding."""
        return self.label if self.value is not None and self.question.answer_type.has_label else None

    @property
    def codes(self) -> list[str]:
        return self.value if isinstance(self.value, list) else []
