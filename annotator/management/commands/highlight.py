import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotator.errors import Refusal
from annotator.formats.examples import read_requests
from annotator.management.base import PlainCommand
from modeling.highlighting import loads


class Command(PlainCommand):
    help = 'Highlight JSON Lines of {"id", "text", "words"}, and print {"id", "score", "spans"} for each.'

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("model", type=Path, metavar="MODEL", help="a file saved by `chartlight train`")
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *, model: Path, file: Path, **options: Any) -> None:
        try:
            trained = loads(model.read_bytes())
        except Refusal as refusal:
            raise Refusal(f"{model}: {refusal}") from None
        for request in read_requests(file):
            result = trained.highlight(request.text, request.words)
            spans = sorted([passage.start, passage.end] for passage in result.passages)
            self.stdout.write(json.dumps({"id": request.id, "score": result.score, "spans": spans}))
            if result.shortfall:
                self.stderr.write(
                    f"Record {request.id!r} is too long for an exact search. Its highlights are within "
                    f"{result.shortfall:.3g} of the best log-probability.",
                    style_func=str,
                )
