from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotator.formats.examples import read_examples
from annotator.management.base import PlainCommand
from modeling.errors import Refusal
from modeling.highlighting import DEFAULT_METHOD, METHODS, check_settings, dumps, train


class Command(PlainCommand):
    help = 'Train a highlighting model on JSON Lines of {"id", "text", "label", "spans"}.'

    def add_arguments(self, parser: ArgumentParser) -> None:
        names = "; ".join(
            f"{name}: {', '.join(setting.name for setting in method.settings)}"
            for name, method in METHODS.items()
        )
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("-o", "--output", type=Path, required=True, metavar="MODEL", help="where to save")
        parser.add_argument("--method", default=DEFAULT_METHOD, help=f"one of: {', '.join(METHODS)}")
        parser.add_argument("--seed", type=int, default=0, help="the same seed gives the same model")
        parser.add_argument(
            "--set", action="append", default=[], metavar="NAME=VALUE", help=f"change a setting ({names})"
        )

    def handle(self, *, file: Path, output: Path, method: str, seed: int, **options: Any) -> None:
        settings = check_settings(method, dict(map(_name_and_value, options["set"])))
        if output.is_dir() or not output.parent.is_dir():
            raise Refusal(f"Cannot save the model as {output}: name a file in a folder that exists.")
        if output.exists() and output.samefile(file):
            raise Refusal(f"The model would overwrite the training file {file}. Choose another name.")
        self._shown = ("", 0)
        examples = list(read_examples(file))
        model = train(examples, method=method, seed=seed, settings=settings, progress=self._show)
        output.write_bytes(dumps(model))
        self.stderr.write(f"Saved the model as {output}.", style_func=str)

    def _show(self, stage: str, done: int, total: int) -> None:
        """A line for each quarter of a stage."""
        quarter = stage, 4 * done // max(total, 1)
        if quarter != self._shown:
            self._shown = quarter
            self.stderr.write(f"{stage}: {done:,} of {total:,}", style_func=str)


def _name_and_value(assignment: str) -> tuple[str, str]:
    name, _, value = assignment.partition("=")
    if not value:
        raise Refusal(f"--set takes NAME=VALUE, not {assignment!r}.")
    return name.strip().replace("-", "_"), value
