"""Answers that are left to a rule, a model or an outside file, once an audit has certified them."""

from django.db import models
from django.utils import timezone


class Delegation(models.Model):
    """One try at leaving a set of a question's answers to a source. The set is fixed before anyone looks."""

    class State(models.TextChoices):
        AUDITING = "auditing"
        CERTIFIED = "certified"
        FAILED = "failed"
        WITHDRAWN = "withdrawn", "Taken back"

    class Source(models.TextChoices):
        RULE = "rule"
        MODEL = "model"
        OUTSIDE = "outside"

    ACTIVE = (State.AUDITING, State.CERTIFIED)

    question = models.ForeignKey("Question", models.CASCADE, related_name="delegations")
    source_kind = models.CharField(max_length=10, choices=Source)
    source_name = models.TextField(help_text="In words, such as “version 3 of the suggester”.")
    error = models.FloatField(help_text="The percentage of each value's answers that may be wrong.")
    recall = models.PositiveSmallIntegerField(help_text="The percentage of positives that must be found.")
    attempt = models.PositiveSmallIntegerField(help_text="Counted over all of the question's tries.")
    seed = models.PositiveIntegerField()
    groups = models.JSONField(
        help_text="For each value: its `label`, `is_negative`, and the plan of its audit."
    )
    results = models.JSONField(default=list, help_text="For each of those, what the audit found.")
    state = models.CharField(max_length=10, choices=State, default=State.AUDITING, db_index=True)
    created_at = models.DateTimeField(default=timezone.now, help_text="The same for all that share an audit.")
    concluded_at = models.DateTimeField(null=True, help_text="When its audit was last judged.")
    withdrawn_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]


class DelegatedAnswer(models.Model):
    """A member of the set. It counts only while its record is as it was, and no person has the question."""

    delegation = models.ForeignKey(Delegation, models.CASCADE, related_name="answers", db_index=False)
    case = models.ForeignKey("Case", models.CASCADE, related_name="delegated")
    group = models.PositiveSmallIntegerField(help_text="Its place in the delegation's `groups`.")
    value = models.JSONField(null=True, help_text="Null is “not documented”.")
    note_count = models.PositiveIntegerField()
    index_date = models.DateField(null=True)
    is_audited = models.BooleanField(default=False)
    is_reclaimed = models.BooleanField(default=False, help_text="The question has gone to a person.")

    class Meta:
        indexes = [models.Index(fields=["delegation", "is_audited"], name="audited_answers")]
