"""chartlight backup"""

import os
import tempfile
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotator.actions.backups import back_up
from annotator.errors import Refusal
from annotator.management.base import PlainCommand
from annotator.management.database import require_schema


class Command(PlainCommand):
    help = "Save every project, account and audit event to a file, while the server runs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **_: Any) -> None:
        if file.exists() or not file.parent.is_dir():
            raise Refusal(f"Cannot save the backup as {file}: name a new file in a folder that exists.")
        require_schema()
        # It appears whole or not at all, and only its owner can read it.
        with tempfile.TemporaryDirectory(dir=file.parent) as folder:
            draft = Path(folder) / "backup"
            draft.touch(0o600)
            with draft.open("wb") as stream:
                back_up(stream)
                stream.flush()
                os.fsync(stream.fileno())
            draft.rename(file)
        self.say(f"Saved {file}. It holds patient text, and is not encrypted.")
