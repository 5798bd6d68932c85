"""A cohort and its members."""

from django.db import models
from django.utils import timezone


class Role(models.TextChoices):
    ADMIN = "admin"
    ANNOTATOR = "annotator"
    REVIEWER = "reviewer"
    ADJUDICATOR = "adjudicator"


class Project(models.Model):
    class Unit(models.TextChoices):
        PATIENT = "patient"
        REPORT = "report"

    name = models.CharField(max_length=200, unique=True)
    unit = models.CharField(max_length=10, choices=Unit, default=Unit.PATIENT, help_text="What gets a label.")
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    is_deleted = models.BooleanField(default=False, help_text="It has no members, and is being emptied.")


class TermList(models.Model):
    """Terms that every chart of the project shows in one colour."""

    class Colour(models.TextChoices):
        BLUE = "blue"
        RED = "red"
        GREEN = "green"
        PURPLE = "purple"
        ORANGE = "orange"
        PINK = "pink"

    project = models.ForeignKey(Project, models.CASCADE, related_name="term_lists")
    name = models.CharField(max_length=40)
    colour = models.CharField(max_length=10, choices=Colour)
    query = models.TextField(help_text="A keyword query, such as a list of terms with commas.")

    class Meta:
        ordering = ["pk"]


class Erasure(models.Model):
    """A patient's withdrawal. Digests of their ids keep them out of later imports."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="erasures")
    digests = models.JSONField()
    records = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now, editable=False)


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey("User", models.CASCADE, related_name="memberships")
    roles = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_membership")]
