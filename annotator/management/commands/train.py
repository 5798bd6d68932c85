from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotator.formats.examples import read_examples
from annotator.management.training import TrainingCommand, add_training_options, check_output, given_settings
from modeling.highlighting import DEFAULT_METHOD, METHODS, check_settings, dumps, train


class Command(TrainingCommand):
    help = 'Train a highlighting model on JSON Lines of {"id", "text", "label", "spans"}.'

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--seed", type=int, default=0, help="the same seed gives the same model")
        add_training_options(parser, METHODS, DEFAULT_METHOD)

    def handle(self, *, file: Path, output: Path, method: str, seed: int, **options: Any) -> None:
        settings = check_settings(method, given_settings(options["set"]))
        check_output(output, file)
        model = train(
            list(read_examples(file)), method=method, seed=seed, settings=settings, progress=self.show
        )
        output.write_bytes(dumps(model))
        self.say(f"Saved the model as {output}.")
