import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotator.errors import Refusal
from annotator.formats.form_examples import questions_of, read_answered, read_form, read_unanswered
from annotator.management.training import TrainingCommand, check_output
from modeling import encoder, suggesting
from modeling.suggesting import Record, Suggestion
from modeling.suggesting.sampling import batches, for_training


class Command(TrainingCommand):
    help = "Train a model of a form's answers, or suggest answers with their evidence."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        train = actions.add_parser("train", help='learn from JSON Lines of {"id", "text", "answers"}')
        train.add_argument("dictionary", type=Path, metavar="DICTIONARY", help="a REDCap data dictionary")
        train.add_argument("file", type=Path, metavar="FILE")
        train.add_argument("-o", "--output", type=Path, required=True, metavar="MODEL", help="where to save")
        train.add_argument("--seed", type=int, default=0, help="the same seed gives the same model")
        predict = actions.add_parser("predict", help='print {"id", "answers"} for each {"id", "text"}')
        predict.add_argument("model", type=Path, metavar="MODEL", help="a file saved by `form train`")
        predict.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *, action: str, **options: Any) -> None:
        getattr(self, f"_{action}")(**options)

    def _train(self, *, dictionary: Path, file: Path, output: Path, seed: int, **options: Any) -> None:
        check_output(output, dictionary, file)
        form = read_form(dictionary)
        for problem in form.problems:
            self.say(f"{dictionary}, line {problem.line}: {problem.message}")
        questions = [asked for asked in questions_of(form) if suggesting.can_suggest(asked.answer_type)]
        if not questions:
            raise Refusal(f"{dictionary} has no yes-or-no, choice, number or date field to learn.")
        # With no record at all, training would hurry and do without the terminologies.
        records = for_training(read_answered(file, form), seed) or [Record([])]
        model = suggesting.train(
            questions, records, encoder=encoder.from_environment(), seed=seed, progress=self.show
        )
        output.write_bytes(suggesting.dumps(model))
        for variable, quality in model.quality.items():
            if quality.accuracy is not None:
                self.say(f"{variable}: {quality.accuracy:.0%} of {quality.answers:,} held-out answers right")
        self.say(f"Saved the model as {output}.")

    def _predict(self, *, model: Path, file: Path, **options: Any) -> None:
        sentence_encoder = encoder.from_environment()
        try:
            suggester = suggesting.loads(model.read_bytes(), sentence_encoder)
        except Refusal as refusal:
            raise Refusal(f"{model}: {refusal}") from None
        for batch in batches(read_unanswered(file), lambda line: line[1]):
            ids, records = zip(*batch, strict=True)
            for id, suggestions in zip(ids, suggester.suggest(records), strict=True):
                answers = {variable: _printed(each) for variable, each in suggestions.items()}
                self.stdout.write(json.dumps({"id": id, "answers": answers}))


def _printed(suggestion: Suggestion) -> dict[str, Any]:
    value = suggestion.value
    # Where none of several choices applies, the evidence is what speaks of any of them.
    chosen = (value or [each.value for each in suggestion.candidates]) if isinstance(value, list) else [value]
    passages = (
        passage for each in suggestion.candidates if each.value in chosen for passage in each.passages
    )
    spans = list(dict.fromkeys((passage.start, passage.end) for passage in passages))
    printed = {"value": value, "probability": suggestion.probability, "spans": spans}
    return printed if suggestion.score is None else printed | {"score": suggestion.score}
