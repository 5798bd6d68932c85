"""chartlight export"""

import sys
from argparse import ArgumentParser
from typing import Any

from annotator.actions.exports import FORMATS, export
from annotator.management.base import PlainCommand
from annotator.management.database import migrate
from annotator.models import Project
from annotator.queries.exports import count_export
from modeling.errors import Refusal


class Command(PlainCommand):
    help = "Write a project's records, labels, underlinings and highlights to standard output."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project")
        parser.add_argument("--format", choices=FORMATS, default="jsonl", help="default: %(default)s")
        parser.add_argument("--no-text", action="store_true", help="leave out notes, quotes and comments")

    def handle(self, *, project: str, format: str, no_text: bool, **_: Any) -> None:
        migrate()
        found = Project.objects.filter(name=project).first()
        if found is None:
            names = ", ".join(f"“{each.name}”" for each in Project.objects.filter(is_deleted=False))
            raise Refusal(f"There is no project called “{project}”. Projects: {names or 'none'}.")
        if sys.stdout.isatty() and FORMATS[format].file_name.endswith((".zip", ".xlsx")):
            raise Refusal(f"This format is not text. Add: > {FORMATS[format].file_name}")
        counts = count_export(found, None)
        self.say(
            ", ".join(
                f"{name.replace('_', ' ')}: {count:,}" for name, count in counts.items() if name != "withheld"
            )
        )
        sys.stdout.buffer.writelines(export(None, found, format, text=not no_text))
