"""chartlight restore"""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotator.actions.backups import restore
from annotator.management.base import PlainCommand
from annotator.management.database import migrate


class Command(PlainCommand):
    help = "Fill a new database, SQLite or PostgreSQL, from a backup."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **_: Any) -> None:
        migrate()
        restore(file)
        self.say("Restored. People sign in with the passwords that they had.")
