"""Records, their notes, and how they arrived."""

from datetime import datetime

from django.db import models
from django.utils import timezone


class Import(models.Model):
    """One file's arrival. Its rows are written in batches, and stay hidden until it is complete."""

    project = models.ForeignKey("Project", models.CASCADE, related_name="imports")
    job = models.ForeignKey("Job", models.SET_NULL, null=True, related_name="+")
    name = models.CharField(max_length=255)
    complete = models.BooleanField(default=False)
    extra_columns = models.JSONField(default=list, help_text="Those kept as metadata.")
    records_added = models.PositiveIntegerField(default=0)
    notes_added = models.PositiveIntegerField(default=0)
    notes_from_ocr = models.PositiveIntegerField(default=0, help_text="Of those added; wholly or in part.")
    notes_known = models.PositiveIntegerField(default=0)
    rows_skipped = models.PositiveIntegerField(default=0)
    records_matched = models.PositiveIntegerField(default=0, help_text="By rows that have no note.")
    passes_added = models.PositiveIntegerField(default=0)
    questions_added = models.PositiveIntegerField(default=0)
    questions_changed = models.PositiveIntegerField(default=0)
    answers_added = models.PositiveIntegerField(default=0)
    notes_withdrawn = models.PositiveIntegerField(default=0)
    suggestions_added = models.PositiveIntegerField(default=0)
    suggestions_known = models.PositiveIntegerField(default=0)
    retractions = models.JSONField(default=list, help_text="Digests of the notes that it marked as errors.")
    replaced = models.JSONField(default=dict, help_text="What it changed, as it was, for undoing it.")
    created_at = models.DateTimeField(default=timezone.now, editable=False)


class ImportProblem(models.Model):
    """A row that was skipped, or kept with a warning."""

    source = models.ForeignKey(Import, models.CASCADE, related_name="problems")
    file = models.TextField(blank=True, help_text="Within a zip or folder.")
    line = models.PositiveIntegerField()
    record = models.CharField(max_length=200, blank=True, help_text="The id that the row gave.")
    message = models.TextField()
    skipped = models.BooleanField()

    class Meta:
        ordering = ["file", "line", "pk"]

    @property
    def place(self) -> str:
        parts = [self.file, f"line {self.line}" if self.line else "", self.record and f"id {self.record}"]
        place = ", ".join(filter(None, parts)) or "the file"
        return place if self.file else place[0].upper() + place[1:]


class Document(models.Model):
    """What gets one label: a patient's record or a single report."""

    project = models.ForeignKey("Project", models.CASCADE, related_name="documents")
    source = models.ForeignKey(Import, models.CASCADE, related_name="documents")
    key = models.CharField(max_length=200, help_text="The user's own id.")
    patient_key = models.CharField(max_length=200)
    index_date = models.DateField(null=True)
    codes = models.JSONField(default=list)
    metadata = models.JSONField(default=dict, help_text="Extra columns of tables without notes.")
    # Notes are only ever added, so this also tells whether work or highlights have seen them all.
    note_count = models.PositiveIntegerField(default=0)
    notes_withdrawn = models.PositiveIntegerField(default=0, help_text="They stay in the note count.")
    last_withdrawal = models.DateTimeField(null=True, default=None)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="one_document_for_a_key")]

    def lost_a_note_since(self, moment: datetime) -> bool:
        return self.last_withdrawal is not None and moment < self.last_withdrawal


class Note(models.Model):
    """One text of a document. The text never changes, so offsets into it always hold."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="notes", db_index=False)
    source = models.ForeignKey(Import, models.CASCADE, related_name="notes")
    key = models.CharField(max_length=200)
    alias = models.CharField(
        max_length=200,
        blank=True,
        default="",
        help_text="The id that a later file gave, if the first had none.",
    )
    date = models.CharField(max_length=10, blank=True, help_text="ISO; may be a year or a month alone.")
    time = models.CharField(
        max_length=4, blank=True, default="", help_text="HHMM, to tell equal texts apart."
    )
    note_type = models.CharField(max_length=200, blank=True)
    metadata = models.JSONField(default=dict)
    sections = models.JSONField(default=dict, help_text="By name, if the file gave them.")
    text = models.TextField()
    withdrawn_at = models.DateTimeField(null=True, default=None, help_text="When its source retracted it.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "key"], name="one_note_for_a_key")]
        # With these, a search tells which notes a form is about without reading past their text.
        indexes = [
            models.Index(fields=["document", "note_type", "date", "id"], name="note_scope"),
            models.Index(
                fields=["id"], condition=models.Q(withdrawn_at__isnull=False), name="note_withdrawn"
            ),
        ]
