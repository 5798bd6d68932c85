import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotator", "0014_outside_suggestions"),
    ]

    operations = [
        migrations.CreateModel(
            name="IndexedRecord",
            fields=[
                (
                    "document",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="indexed",
                        serialize=False,
                        to="annotator.document",
                    ),
                ),
                ("note_count", models.PositiveIntegerField()),
                (
                    "last_note",
                    models.BigIntegerField(
                        help_text="The id of the last note indexed. Later imports have higher."
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="note",
            index=models.Index(fields=["document", "note_type", "date", "id"], name="note_scope"),
        ),
        migrations.AddIndex(
            model_name="note",
            index=models.Index(
                condition=models.Q(("withdrawn_at__isnull", False)), fields=["id"], name="note_withdrawn"
            ),
        ),
    ]
