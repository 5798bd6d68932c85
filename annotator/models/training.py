"""Trained models and what they highlight."""

from typing import Any, ClassVar

from django.db import models
from django.utils import timezone


class WithoutFile(models.Manager["TrainedModel"]):
    def get_queryset(self) -> models.QuerySet["TrainedModel"]:
        return super().get_queryset().defer("file", "outcomes")


class TrainedModel(models.Model):
    """One training run's result. Once it is measured, it never changes."""

    question = models.ForeignKey("Question", models.CASCADE, related_name="versions")
    job = models.OneToOneField("Job", models.SET_NULL, null=True, related_name="+")
    version = models.PositiveIntegerField()
    method = models.CharField(max_length=30)
    seed = models.PositiveIntegerField()
    settings = models.JSONField(help_text="As used, with those set from the data filled in.")
    recipe = models.JSONField(default=dict, help_text="As asked for, to train the same way again.")
    trained_on = models.JSONField(help_text="Counts of the records and work that it learned from.")
    learned_until = models.DateTimeField(help_text="Later work is not in it.")
    learn_from = models.ForeignKey(
        "User", models.PROTECT, null=True, related_name="+", help_text="The one person that it learned from."
    )
    score_on = models.ForeignKey(
        "User",
        models.PROTECT,
        null=True,
        related_name="+",
        help_text="The one person that it is scored against.",
    )
    summary = models.JSONField(help_text="The weightiest words and the sampler's trace.")
    quality = models.JSONField(default=dict, help_text="Cross-validated figures, beside the baseline's.")
    outcomes = models.JSONField(
        default=dict, help_text="Held-out results by case, to compare later versions."
    )
    setbacks = models.TextField(blank=True, help_text="Where it measured clearly worse than the active one.")
    measured = models.BooleanField(
        default=True, help_text="False until its job has filled in the quality and any setbacks."
    )
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    file = models.BinaryField()

    objects: ClassVar[WithoutFile] = WithoutFile()

    class Meta:
        base_manager_name = "objects"
        ordering = ["-version"]
        constraints = [models.UniqueConstraint(fields=["question", "version"], name="one_model_version")]

    @property
    def is_experiment(self) -> bool:
        return self.learn_from_id is not None or self.score_on_id is not None

    @property
    def against_answers(self) -> dict[str, Any] | None:
        """The part of `quality` that was measured on people's answers alone."""
        if "model" in self.quality:
            return self.quality["model"]["final_ranking"]
        # A coder of release 0.1 has one set of figures, for all of its records.
        all_final = self.quality and self.trained_on["final_labels"] == self.trained_on["coded"]
        figures = self.quality.get("final") or (self.quality if all_final else None)
        # Until an answer has a code, F is 0 for any coder.
        return figures if figures and any(code["support"] for code in figures["codes"].values()) else None

    @property
    def against_weak_labels(self) -> dict[str, Any] | None:
        """The part in which weak labels or imported codes stood in for answers, if any did."""
        count = "records" if "model" in self.quality else "reports"
        every = self.quality["model"]["ranking"] if "model" in self.quality else self.quality
        return every if every and every[count] > (self.against_answers or {count: 0})[count] else None


class Highlight(models.Model):
    """A model's score and ranked passages for a case, when its document had `note_count` notes."""

    # No index: PostgreSQL takes a new version to have no rows yet, and would read it all for each case.
    model = models.ForeignKey(TrainedModel, models.CASCADE, related_name="highlights", db_index=False)
    case = models.ForeignKey("Case", models.CASCADE, related_name="highlights", db_index=False)
    note_count = models.PositiveIntegerField()
    score = models.FloatField()
    doubt = models.FloatField(help_text="How much underlining the record would teach the model.")
    passages = models.JSONField(help_text="Best first: note, start, end, weight, tags, any code.")
    reserve = models.JSONField(default=list, help_text="The next-best passages, in the same form.")
    codes = models.JSONField(default=list, help_text="Those suggested: code, probability and chosen.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["case", "model", "note_count"], name="one_highlight")]


class Experiment(models.Model):
    """The coding paper's comparison of features and classifiers, on a question's coded records."""

    question = models.ForeignKey("Question", models.CASCADE, related_name="experiments")
    seed = models.PositiveIntegerField()
    tables = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now, editable=False)
