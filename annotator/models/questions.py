"""What is asked of each document, and where each document stands on it."""

from django.db import models
from django.db.models.functions import Coalesce


class Question(models.Model):
    class CodeSystem(models.TextChoices):
        ICD_9 = "icd-9-cm", "ICD-9-CM"
        ICD_10 = "icd-10-cm", "ICD-10-CM"
        OWN = "own", "The project's own list"

    project = models.ForeignKey("Project", models.CASCADE, related_name="questions")
    text = models.CharField(max_length=300)
    code_system = models.CharField(
        max_length=10, choices=CodeSystem, blank=True, help_text="Empty for a yes-or-no question."
    )
    own_codes = models.JSONField(default=dict, help_text="Descriptions of codes beyond the system's.")
    # The scope is fixed at creation: labels given under one scope would not hold under another.
    note_types = models.JSONField(default=list, help_text="The note types that count; empty for all.")
    days_before = models.PositiveIntegerField(null=True, help_text="The window's start, from the index date.")
    days_after = models.PositiveIntegerField(null=True, help_text="The window's end, from the index date.")
    annotators_see_highlights = models.BooleanField(default=False)
    underline_twice = models.PositiveSmallIntegerField(
        default=10, help_text="The percentage of records that go to a second annotator."
    )
    retrain_after = models.PositiveIntegerField(null=True, help_text="New answers that start a training run.")
    label_rule = models.ForeignKey("LabelRule", models.SET_NULL, null=True, related_name="+")
    active_model = models.ForeignKey("TrainedModel", models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["project", "text"], name="one_question_for_a_text")]

    @property
    def guideline(self) -> str:
        return self.guidelines.latest().text

    @property
    def is_coding(self) -> bool:
        """Its "yes" comes with codes, "no" means that none applies, and a weak "yes" is imported codes."""
        return bool(self.code_system)


class Guideline(models.Model):
    """One version of a question's wording and instructions."""

    question = models.ForeignKey(Question, models.CASCADE, related_name="guidelines")
    version = models.PositiveIntegerField()
    wording = models.CharField(max_length=300)
    text = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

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
    created_at = models.DateTimeField(auto_now_add=True)


class Status(models.TextChoices):
    UNREAD = "unread"
    UNSURE = "unsure"
    DISPUTED = "disputed"
    FINAL = "final"


class Case(models.Model):
    """One document under one question. Queues and lists read this table alone, so they stay quick."""

    question = models.ForeignKey(Question, models.CASCADE, related_name="cases", db_index=False)
    document = models.ForeignKey("Document", models.CASCADE, related_name="cases")
    imported_label = models.BooleanField(null=True)
    weak_label = models.BooleanField(null=True)
    score = models.FloatField(null=True, help_text="The active model's.")
    doubt = models.FloatField(default=0, help_text="The active model's.")
    priority = models.GeneratedField(
        expression=Coalesce(
            "score",
            models.Case(
                models.When(weak_label=True, then=0.75), models.When(weak_label=False, then=0.25), default=0.5
            ),
        ),
        output_field=models.FloatField(),
        db_persist=True,
    )
    draw = models.PositiveIntegerField(help_text="Breaks ties, so that a file's order is not the queue's.")
    status = models.CharField(max_length=10, choices=Status, default=Status.UNREAD)
    label = models.BooleanField(null=True, help_text="The final label.")
    codes = models.JSONField(default=list, help_text="The final codes.")
    notes_read = models.PositiveIntegerField(null=True, help_text="The fewest that a deciding answer saw.")

    class Meta:
        indexes = [models.Index(fields=["question", "status", "-priority", "draw"], name="review_queue")]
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
