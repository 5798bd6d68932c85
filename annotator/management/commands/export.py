"""chartlight export"""

import sys
from argparse import ArgumentParser
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from annotator.actions.exports import FORMATS, export, form_called
from annotator.errors import Refusal
from annotator.management.base import PlainCommand
from annotator.management.database import migrate
from annotator.models import Project
from annotator.queries.exports import count_export, describe_forms, redcap_warnings


class Command(PlainCommand):
    help = "Write a project's records, answers, underlinings and highlights to a file or standard output."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project")
        parser.add_argument("--format", choices=FORMATS, default="jsonl", help="default: %(default)s")
        parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: standard output")
        parser.add_argument("--form", default="", metavar="NAME", help="export only this form")
        parser.add_argument(
            "--no-text", action="store_true", help="leave out notes, quotes, comments and free-text answers"
        )

    def handle(
        self, *, project: str, format: str, form: str, output: Path | None, no_text: bool, **_: Any
    ) -> None:
        migrate()
        found = Project.objects.filter(name=project).first()
        if found is None:
            names = ", ".join(f"“{each.name}”" for each in Project.objects.filter(is_deleted=False))
            raise Refusal(f"There is no project called “{project}”. Projects: {names or 'none'}.")
        if not output and sys.stdout.isatty() and FORMATS[format].file_name.endswith((".zip", ".xlsx")):
            raise Refusal(f"This format is not text. Add: -o {FORMATS[format].file_name}")
        if output and not (output.is_file() if output.exists() else output.parent.is_dir()):
            raise Refusal(f"Cannot write {output}: name a file in a folder that exists.")
        counts = count_export(found, None, form_called(found, form))
        self.say(
            ", ".join(
                f"{name.replace('_', ' ')}: {count:,}" for name, count in counts.items() if name != "withheld"
            )
        )
        for warning in redcap_warnings(found) if format == "redcap" else []:
            self.say(f"Warning: {warning}")
        if format == "redcap" and describe_forms(found)["has_full_forms"]:
            self.say("Any answer that REDCap cannot hold is left blank, and listed in left-out.csv.")
        blocks = export(None, found, format, text=not no_text, form=form)
        if output:
            _write_whole(output.resolve(), blocks)
        else:
            sys.stdout.buffer.writelines(blocks)


def _write_whole(path: Path, blocks: Iterable[bytes]) -> None:
    """The file appears whole or not at all, and only its owner can read it."""
    with TemporaryDirectory(dir=path.parent) as folder:
        partial = Path(folder, path.name)
        partial.touch(0o600)
        with partial.open("wb") as file:
            file.writelines(blocks)
        partial.replace(path)
