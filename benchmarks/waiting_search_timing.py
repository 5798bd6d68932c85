"""The part of `waiting_search` that runs inside an install. It prints one line of JSON."""

# Django must be set up before its models are imported.
# ruff: noqa: E402

import json
import os
import sys
from itertools import chain
from typing import Any
from unittest.mock import patch

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "annotator.settings"
django.setup()

from django.core.management import call_command
from django.db import connection

from annotator.actions.importing import imports
from annotator.actions.search_index import index_project
from annotator.models import LabelRule, Question
from annotator.queries.records import list_records
from annotator.queries.scope import ids_of, with_notes
from annotator.queries.search import search_notes
from annotator.queries.weak_labels import estimate
from benchmarks.report import seconds
from modeling.text import query

# A rare and a common one of each kind.
QUERIES = ["lumpectomy", "the", '"ductal carcinoma"', '"in the"', "mastectom*", "pa*"]
SIZES = {
    "sqlite": "SELECT name, pgsize FROM dbstat WHERE aggregate = TRUE",
    "postgresql": "SELECT relname, pg_table_size(oid) FROM pg_class WHERE "
    "relnamespace = 'public'::regnamespace",
}
INDEX_NAMES = ("annotator_words_", "annotator_indexedrecord", "note_scope", "note_withdrawn")


def time_import(file: str) -> dict[str, float]:
    indexing = []

    def timed(*arguments: Any) -> None:
        indexing.append(seconds(lambda: index_project(*arguments), 1))

    call_command("prepare")
    with patch.object(imports, "index_project", timed):
        whole = seconds(lambda: call_command("import", "Cohort", file, question="Breast cancer?"), 1)
    with connection.cursor() as cursor:
        cursor.execute(SIZES[connection.vendor])
        sizes = dict(cursor.fetchall())
    index = sum(size for name, size in sizes.items() if name.startswith(INDEX_NAMES))
    return {
        "seconds": whole,
        "index_seconds": sum(indexing),
        "bytes": sum(sizes.values()),
        "index_bytes": index,
    }


def time_searches() -> list[dict[str, object]]:
    question = Question.objects.earliest("pk")
    search_notes(question, list_records(question), "warm", 0)
    return [_time_search(question, text) for text in QUERIES]


def _time_search(question: Question, text: str) -> dict[str, object]:
    """Each side runs once, by the clock. The search and the preview also fetch their excerpts."""
    cases, counts = list_records(question), list[int]()

    def scan() -> None:
        keywords, records = query.parse(text), chain.from_iterable(with_notes(question, ids_of(cases)))
        counts.append(sum(keywords.search([note.text for note in notes]).matched for _, notes in records))

    def search() -> None:
        findings = search_notes(question, cases, text, 0)
        counts.extend([findings.at_least, findings.at_most])

    def preview() -> None:
        result = estimate(LabelRule(question=question, source=LabelRule.Source.QUERY, pattern=text))
        counts.extend([result.at_least, result.at_most])

    times = {work.__name__: seconds(work, 1) for work in (scan, search, preview)}
    if len(set(counts)) > 1:
        sys.exit(f"The counts of {text} differ: {counts}")
    return {"query": text, "records": cases.count(), "matches": counts[0], **times}


if __name__ == "__main__":
    print(json.dumps(time_import(sys.argv[2]) if sys.argv[1] == "import" else time_searches()))
