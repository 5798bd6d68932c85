"""Highlights and underlinings as the NOTE_NLP table of OMOP CDM 5.4."""

import datetime
import re
from collections.abc import Iterable, Iterator

from annotator.formats.writing.streams import Json, csv_line, escape_formula

_COLUMNS = (
    "note_nlp_id note_id section_concept_id snippet offset lexical_variant note_nlp_concept_id "
    "note_nlp_source_concept_id nlp_system nlp_date nlp_datetime term_exists term_temporal term_modifiers"
)
_TEXT_CHARACTERS = 250
_MODIFIER_CHARACTERS = 2_000
_NO_CONCEPT = 0
# Each of these means that the patient does not have what the passage names.
_MODIFIERS = {"negated": "negation=true", "family": "subject=family", "hypothetical": "conditional=true"}


def write_note_nlp(documents: Iterable[Json], study: Json) -> Iterator[bytes]:
    columns, today = _COLUMNS.split(), datetime.date.today()
    yield csv_line(columns)
    for number, row in enumerate((row for document in documents for row in _rows(document)), 1):
        row |= {"note_nlp_id": number, "note_nlp_concept_id": _NO_CONCEPT, "nlp_date": today}
        yield csv_line(map(row.get, columns))


def _rows(document: Json) -> Iterator[Json]:
    texts = {note["id"]: note["text"] for note in document["notes"]}
    for work in document["questions"]:
        for place in work["highlights"]:
            absent = [_MODIFIERS[tag] for tag in place["tags"] if tag in _MODIFIERS]
            row = _row(place, texts[place["note"]], work, [*absent, f"weight={place['weight']}"])
            yield row | {
                "nlp_system": f"Chartlight model {work['model']}",
                "term_exists": "N" if absent else "Y",
            }
        for place in work["underlinings"]:
            row = _row(place, texts[place["note"]], work, [_pair("author", place["author"])])
            yield row | {"nlp_system": "Chartlight underlining"}


def _row(place: Json, text: str, work: Json, modifiers: list[str]) -> Json:
    start, end = place["start"], place["end"]
    first = max(0, start - max(0, _TEXT_CHARACTERS - 1 - (end - start)) // 2)
    coded = [_pair("code", place["code"])] if "code" in place else []
    named = [_pair("variable", work["variable"])] if "variable" in work else []
    modifiers = [*modifiers, *coded, f"end={end}", *named, _pair("question", work["question"])]
    return {
        "note_id": place["note"],
        "snippet": _fitted(text[first : first + _TEXT_CHARACTERS]),
        "offset": str(start),
        "lexical_variant": _fitted(text[start:end]),
        "term_modifiers": ";".join(modifiers)[:_MODIFIER_CHARACTERS],
    }


def _fitted(text: str) -> str:
    return escape_formula(text)[:_TEXT_CHARACTERS]


def _pair(name: str, value: str) -> str:
    return f"{name}={re.sub('[;=]', ' ', value)}"
