"""Rules and outside files that propose answers."""

from django.db import models
from django.utils import timezone


class AnswerSource(models.Model):
    """A rule or an imported file. Its answers are written in batches, and count once it is complete."""

    class Kind(models.TextChoices):
        RULE = "rule"
        OUTSIDE = "outside"

    project = models.ForeignKey("Project", models.CASCADE, related_name="answer_sources")
    kind = models.CharField(max_length=10, choices=Kind)
    name = models.TextField(help_text="An outside source's name, or the rule in words.")
    file = models.ForeignKey(
        "Import", models.CASCADE, null=True, related_name="answer_sources", help_text="An outside source's."
    )
    digest = models.CharField(max_length=64, blank=True, default="", help_text="Of its rows, as imported.")
    complete = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        ordering = ["pk"]


class ProposedAnswer(models.Model):
    """What a source says of one case. It is nobody's answer."""

    answer_source = models.ForeignKey(AnswerSource, models.CASCADE, related_name="answers", db_index=False)
    case = models.ForeignKey("Case", models.CASCADE, related_name="proposals")
    value = models.JSONField(null=True, help_text="Null is “not documented”.")
    confidence = models.FloatField(null=True)
    # The words of a quote are not kept: one that is not in this record may be from another patient's.
    quotes = models.JSONField(
        default=list,
        help_text="For each: the code that it is for, or empty, and its places, as [note's key, start, end].",
    )
    quotes_found = models.BooleanField(null=True, help_text="Whether all have a place. Null without quotes.")
    note_count = models.PositiveIntegerField(help_text="The document's, when it was proposed.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["answer_source", "case"], name="one_proposal")]
