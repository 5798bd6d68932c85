"""How far the search index has got with each record. The words themselves are in `full_text.py`."""

from django.db import models


class IndexedRecord(models.Model):
    """A record is read in full by every search, unless it has one of these with its own note count."""

    document = models.OneToOneField("Document", models.CASCADE, primary_key=True, related_name="indexed")
    note_count = models.PositiveIntegerField()
    last_note = models.BigIntegerField(
        help_text="The id of the last note indexed. Later imports have higher."
    )
