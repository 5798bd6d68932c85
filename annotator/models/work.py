"""What people do. Rows are added or marked, never overwritten."""

from django.db import models
from django.utils import timezone

from annotator.models.statuses import Missing


class Task(models.TextChoices):
    UNDERLINE = "underline"
    REVIEW = "review"
    ADJUDICATE = "adjudicate"


class Reading(models.Model):
    """A record handed to a person for a form. It opens again if the form gains a question for them."""

    class State(models.TextChoices):
        OPEN = "open"
        ASIDE = "aside", "Put aside"
        FINISHED = "finished"

    entry = models.ForeignKey("Entry", models.CASCADE, related_name="readings")
    user = models.ForeignKey("User", models.PROTECT, related_name="readings")
    task = models.CharField(max_length=10, choices=Task)
    question = models.ForeignKey(
        "Question", models.CASCADE, null=True, related_name="+", help_text="That of an underlining pass."
    )
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    held_until = models.DateTimeField(null=True, help_text="Nobody else is handed the record before then.")
    notes_shown = models.PositiveIntegerField(default=0, help_text="The document's notes when last opened.")
    active_seconds = models.FloatField(default=0)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    finished_at = models.DateTimeField(null=True, help_text="The first time.")

    class Meta:
        indexes = [models.Index(fields=["user", "task", "state"], name="own_readings")]
        constraints = [
            models.UniqueConstraint(
                fields=["entry", "task", "user"], condition=models.Q(question=None), name="one_reading"
            ),
            models.UniqueConstraint(fields=["entry", "question", "user"], name="one_pass"),
        ]


class Assignment(models.Model):
    """One question of a reading. It repeats the reading's person and task, so that queues need no join."""

    reading = models.ForeignKey(Reading, models.CASCADE, related_name="assignments")
    case = models.ForeignKey("Case", models.CASCADE, related_name="assignments", db_index=False)
    user = models.ForeignKey("User", models.PROTECT, related_name="assignments")
    task = models.CharField(max_length=10, choices=Task)
    imported = models.BooleanField(default=False, help_text="A pass or an answer that came with a file.")
    highlight = models.ForeignKey("Highlight", models.RESTRICT, null=True, related_name="assignments")
    suggestion = models.JSONField(null=True, help_text="The one that stood when the record was last opened.")
    saw_suggestion = models.BooleanField(default=False)
    notes_read = models.PositiveIntegerField(default=0, help_text="The document's notes when last finished.")
    draft = models.JSONField(null=True, help_text="What is typed or chosen, and in no answer yet.")
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    finished_at = models.DateTimeField(null=True, help_text="When first answered, or the pass first ended.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["case", "task", "user"], name="one_assignment")]


class Mark(models.Model):
    """A passage that a person has judged."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="%(class)ss")
    note = models.ForeignKey("annotator.Note", models.RESTRICT, related_name="+")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    quote = models.TextField()
    code = models.CharField(
        max_length=100, blank=True, help_text="The code, or the choice, that it supports."
    )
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
    """Evidence. With no code, for "yes" in an underlining pass, and otherwise for its author's answer."""


class Rejection(Mark):
    """A highlight that is no evidence."""


class Review(models.Model):
    """One answer. A change adds a row, and `queries.current_reviews` says which one counts."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="reviews")
    guideline = models.ForeignKey("Guideline", models.RESTRICT, related_name="+")
    value = models.JSONField(null=True, help_text="It counts for nothing if there is a reason in `missing`.")
    missing = models.CharField(max_length=20, choices=Missing, blank=True)
    rejected_codes = models.JSONField(default=list)
    event_date = models.DateField(null=True)
    comment = models.TextField(blank=True)
    active_seconds = models.FloatField(default=0)
    saw_full_text = models.BooleanField(default=False)
    saw_suggestion = models.BooleanField(default=False)
    suggested = models.JSONField(null=True, help_text="The model's value before this answer, seen or not.")
    note_count = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now, editable=False, db_index=True)

    class Meta:
        ordering = ["pk"]

    @property
    def answer(self) -> str:
        """The answer in one word: why there is no value, yes or no where that says it, or else "value"."""
        if self.missing or not isinstance(self.value, (bool, list)):
            return self.missing or "value"
        return "yes" if self.value else "no"

    @property
    def codes(self) -> list[str]:
        return self.value if isinstance(self.value, list) else []
