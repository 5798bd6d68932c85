"""Files on their way in or out. They live in the database because workers share no disk."""

from django.db import models
from django.utils import timezone


class File(models.Model):
    project = models.ForeignKey("annotator.Project", models.CASCADE, related_name="%(class)ss")
    name = models.CharField(max_length=255)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        abstract = True


class Upload(File):
    """Waits to be imported."""


class Export(File):
    """Waits for the person who asked for it. It is whole once its job is done."""

    job = models.OneToOneField("Job", models.CASCADE, related_name="export")
    content_type = models.CharField(max_length=100)
    size = models.BigIntegerField(default=0)


class UploadChunk(models.Model):
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="chunks")
    data = models.BinaryField()


class ExportChunk(models.Model):
    export = models.ForeignKey(Export, models.CASCADE, related_name="chunks")
    data = models.BinaryField()
