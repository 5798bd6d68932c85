from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotator", "0015_search_index"),
    ]

    operations = [
        migrations.AddField(
            model_name="trainedmodel",
            name="measured",
            field=models.BooleanField(
                default=True, help_text="False until its job has filled in the quality and any setbacks."
            ),
        ),
    ]
