"""What an import tells the user about its rows."""

from typing import Protocol

from annotator.formats.notes import Problem
from annotator.models import Import, ImportProblem


class Placed(Protocol):
    @property
    def file(self) -> str: ...

    @property
    def line(self) -> int: ...


class Problems:
    def __init__(self, import_: Import) -> None:
        self.waiting: list[ImportProblem] = []
        self._import = import_
        self._remarks: dict[str, tuple[Placed, int]] = {}

    def report(self, problem: Problem) -> None:
        (self.skip if problem.skipped else self.warn)(problem, problem.message)

    def warn(self, row: Placed, message: str, key: str = "") -> None:
        self._add(row, message, key, skipped=False)

    def skip(self, row: Placed, message: str, key: str = "", rows: int = 1) -> None:
        self._import.rows_skipped += rows
        self._add(row, message, key, skipped=True)

    def remark(self, row: Placed, message: str) -> None:
        """A warning that may hold for a whole file. It is given once, with a count."""
        first, count = self._remarks.get(message, (row, 0))
        self._remarks[message] = first, count + 1

    def sum_up(self) -> None:
        for message, (first, count) in self._remarks.items():
            self.warn(first, f"{message} This holds for {count:,} rows." if count > 1 else message)
        self._remarks.clear()

    def store(self) -> None:
        ImportProblem.objects.bulk_create(self.waiting)
        self.waiting = []

    def _add(self, row: Placed, message: str, key: str, *, skipped: bool) -> None:
        self.waiting.append(
            ImportProblem(
                source=self._import,
                file=row.file,
                line=row.line,
                record=key,
                message=message,
                skipped=skipped,
            )
        )
