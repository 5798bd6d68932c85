"""What the commands that train from a file share."""

from argparse import ArgumentParser
from collections.abc import Mapping
from pathlib import Path

from annotator.errors import Refusal
from annotator.management.base import PlainCommand
from modeling.methods import Method


class TrainingCommand(PlainCommand):
    _shown = ("", 0)

    def show(self, stage: str, done: int, total: int) -> None:
        """A line for each quarter of a stage."""
        if (quarter := (stage, 4 * done // max(total, 1))) != self._shown:
            self._shown = quarter
            self.say(f"{stage}: {done:,} of {total:,}")


def add_training_options(parser: ArgumentParser, methods: Mapping[str, Method], default: str) -> None:
    names = "; ".join(
        f"{name}: {', '.join(each.name for each in method.settings)}" for name, method in methods.items()
    )
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="MODEL", help="where to save")
    parser.add_argument("--method", default=default, help=f"one of: {', '.join(methods)}")
    parser.add_argument(
        "--set", action="append", default=[], metavar="NAME=VALUE", help=f"change a setting ({names})"
    )


def given_settings(assignments: list[str]) -> dict[str, str]:
    settings = {}
    for assignment in assignments:
        name, _, value = assignment.partition("=")
        if not value:
            raise Refusal(f"--set takes NAME=VALUE, not {assignment!r}.")
        settings[name.strip().replace("-", "_")] = value
    return settings


def check_output(output: Path, *sources: Path | None) -> None:
    if output.is_dir() or not output.parent.is_dir():
        raise Refusal(f"Cannot save the model as {output}: name a file in a folder that exists.")
    if output.exists() and any(output.samefile(source) for source in sources if source):
        raise Refusal(f"The model would overwrite {output}, which it learns from. Choose another name.")
