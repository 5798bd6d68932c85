"""Records, their notes, and how they arrived."""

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
    notes_known = models.PositiveIntegerField(default=0)
    rows_skipped = models.PositiveIntegerField(default=0)
    records_matched = models.PositiveIntegerField(default=0, help_text="By rows that have no note.")
    passes_added = models.PositiveIntegerField(default=0)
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

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="one_document_for_a_key")]


class Note(models.Model):
    """One text of a document. The text never changes, so offsets into it always hold."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="notes", db_index=False)
    source = models.ForeignKey(Import, models.CASCADE, related_name="notes")
    key = models.CharField(max_length=200)
    date = models.CharField(max_length=10, blank=True, help_text="ISO; may be a year or a month alone.")
    note_type = models.CharField(max_length=200, blank=True)
    metadata = models.JSONField(default=dict)
    sections = models.JSONField(default=dict, help_text="By name, if the file gave them.")
    text = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "key"], name="one_note_for_a_key")]
