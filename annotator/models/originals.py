"""The files that notes were extracted from. They live in the database because workers share no disk."""

from django.db import models


class OriginalFile(models.Model):
    """The file behind a note.

    Each note has its own copy, so that erasing one patient leaves another's alone.
    """

    source = models.ForeignKey("Import", models.CASCADE, related_name="originals")
    note = models.OneToOneField(
        "Note",
        models.CASCADE,
        null=True,
        related_name="original",
        help_text="Null only while an archive is being restored.",
    )
    content_type = models.CharField(max_length=100)
    size = models.BigIntegerField()
    digest = models.CharField(max_length=64, help_text="SHA-256 of the content.")
    pages = models.JSONField(default=list, help_text="For each, where its text starts and if it is from OCR.")


class OriginalChunk(models.Model):
    original = models.ForeignKey(OriginalFile, models.CASCADE, related_name="chunks")
    data = models.BinaryField()
