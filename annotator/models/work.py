"""What people do. Rows are added or marked, never overwritten."""

from django.db import models
from django.utils import timezone


class Task(models.TextChoices):
    UNDERLINE = "underline"
    REVIEW = "review"
    ADJUDICATE = "adjudicate"


class Answer(models.TextChoices):
    YES = "yes"
    NO = "no"
    UNSURE = "unsure"


class Assignment(models.Model):
    """A case handed to a person for a task."""

    class State(models.TextChoices):
        OPEN = "open"
        ASIDE = "aside", "Put aside"
        FINISHED = "finished"

    case = models.ForeignKey("Case", models.CASCADE, related_name="assignments", db_index=False)
    user = models.ForeignKey("User", models.PROTECT, related_name="assignments")
    task = models.CharField(max_length=10, choices=Task)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    imported = models.BooleanField(default=False, help_text="A pass that came with a file.")
    held_until = models.DateTimeField(null=True, help_text="Nobody else is handed the case before then.")
    highlight = models.ForeignKey("Highlight", models.RESTRICT, null=True, related_name="assignments")
    notes_shown = models.PositiveIntegerField(default=0, help_text="The document's notes when last opened.")
    notes_read = models.PositiveIntegerField(default=0, help_text="The document's notes when last finished.")
    draft = models.JSONField(null=True, help_text="What is typed or chosen, and in no answer yet.")
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["user", "task", "state"], name="own_assignments")]
        constraints = [models.UniqueConstraint(fields=["case", "task", "user"], name="one_assignment")]


class Mark(models.Model):
    """A passage that a person has judged."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="%(class)ss")
    note = models.ForeignKey("annotator.Note", models.RESTRICT, related_name="+")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    quote = models.TextField()
    code = models.CharField(max_length=100, blank=True, help_text="Which one, in a coding question.")
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    removed_at = models.DateTimeField(null=True)

    class Meta:
        abstract = True
        ordering = ["note_id", "start", "end"]
        constraints = [
            models.CheckConstraint(condition=models.Q(start__lt=models.F("end")), name="%(class)s_has_text"),
            models.UniqueConstraint(
                fields=["assignment", "note", "start", "end", "code"],
                condition=models.Q(removed_at=None),
                name="one_%(class)s",
            ),
        ]


class Underlining(Mark):
    """Evidence for "yes", or for its code."""


class Rejection(Mark):
    """A highlight that is no evidence."""


class Review(models.Model):
    """One answer. A change adds a row, and the assignment's latest counts."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="reviews")
    guideline = models.ForeignKey("Guideline", models.RESTRICT, related_name="+")
    answer = models.CharField(max_length=10, choices=Answer)
    codes = models.JSONField(default=list, help_text="In order.")
    rejected_codes = models.JSONField(default=list)
    event_date = models.DateField(null=True)
    comment = models.TextField(blank=True)
    active_seconds = models.FloatField(default=0)
    saw_full_text = models.BooleanField(default=False)
    note_count = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now, editable=False, db_index=True)

    class Meta:
        ordering = ["pk"]
