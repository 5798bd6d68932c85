"""Where each document stands on a question, and the random samples drawn of them."""

from django.db import models
from django.db.models.functions import Coalesce
from django.utils import timezone


class Status(models.TextChoices):
    UNREAD = "unread"
    PENDING = "pending"
    UNSURE = "unsure"
    DISPUTED = "disputed"
    FINAL = "final"


WAITING = (Status.UNREAD, Status.PENDING)
UNSETTLED = (Status.UNSURE, Status.DISPUTED)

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
    """One document under one question. Queues and lists read this table alone, so they stay quick."""

    question = models.ForeignKey("Question", models.CASCADE, related_name="cases", db_index=False)
    document = models.ForeignKey("Document", models.CASCADE, related_name="cases")
    imported_label = models.BooleanField(null=True)
    weak_label = models.BooleanField(null=True)
    score = models.FloatField(null=True, help_text="The active model's.")
    doubt = models.FloatField(default=0, help_text="The active model's.")
    priority = models.GeneratedField(expression=_PRIORITY, output_field=models.FloatField(), db_persist=True)
    # The review queue's order: what has been begun, then samples at random, then the likeliest.
    turn = models.GeneratedField(
        expression=models.Case(
            models.When(~models.Q(status__in=WAITING), then=-1.0),
            models.When(handed_at__isnull=False, then=3.0),
            models.When(read_in_full=True, then=2.0),
            default=_PRIORITY,
        ),
        output_field=models.FloatField(),
        db_persist=True,
    )
    draw = models.PositiveIntegerField(help_text="Breaks ties, so that a file's order is not the queue's.")
    status = models.CharField(max_length=10, choices=Status, default=Status.UNREAD)
    label = models.BooleanField(null=True, help_text="The final label.")
    codes = models.JSONField(default=list, help_text="The final codes.")
    notes_read = models.PositiveIntegerField(null=True, help_text="The fewest that a deciding answer saw.")
    sample = models.ForeignKey(Sample, models.RESTRICT, null=True, related_name="cases")
    stratum = models.PositiveSmallIntegerField(
        null=True, help_text="In the latest validation sample's frame."
    )
    # These are fixed when the first reviewer is handed the record.
    handed_at = models.DateTimeField(null=True)
    handed_score = models.FloatField(null=True)
    reviews_needed = models.PositiveSmallIntegerField(default=1)
    read_in_full = models.BooleanField(default=False, help_text="Shown without highlights.")
    trial_share = models.FloatField(null=True, help_text="Its chance of that, if it is in the trial.")

    class Meta:
        indexes = [models.Index(fields=["question", "-turn", "draw"], name="review_queue")]
        constraints = [
            models.UniqueConstraint(fields=["question", "document"], name="one_case"),
            models.CheckConstraint(
                condition=models.Q(status=Status.FINAL, label__isnull=False)
                | (~models.Q(status=Status.FINAL) & models.Q(label__isnull=True)),
                name="only_final_has_a_label",
            ),
        ]

    @property
    def has_new_notes(self) -> bool:
        return self.notes_read is not None and self.notes_read < self.document.note_count
