"""A brat collection for each question: a folder of highlights, and one for each author."""

import re
from collections.abc import Iterable, Iterator

from annotator.formats import own_marks
from annotator.formats.writing.questions import MarkedNote, marked_notes, questions_of
from annotator.formats.writing.streams import Json, Member, json_bytes, zipped
from modeling.text.context import TAGS

_LINE = re.compile("[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")
_SETTINGS = "\n".join(
    [
        f"[entities]\n{own_marks.EVIDENCE}\n\n[relations]",
        "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>\n\n[events]\n\n[attributes]",
        *(f"{tag.capitalize()}\tArg:{own_marks.EVIDENCE}" for tag in TAGS),
        "",
    ]
)


def write_brat(documents: Iterable[Json], study: Json) -> Iterator[bytes]:
    return zipped(_members(documents, study))


def _members(documents: Iterable[Json], study: Json) -> Iterator[Member]:
    yield "annotation.conf", _SETTINGS.encode()
    questions, authors = questions_of(study), dict[str, int]()
    for record, document in enumerate(documents, 1):
        numbers = {note["id"]: number for number, note in enumerate(document["notes"], 1)}
        for marked in marked_notes(document, study):
            # Numbers keep names apart, whatever is lost from the ids.
            name = f"{record:06}-{_safe(document['id'])}-{numbers[marked.note['id']]:03}"
            folder, asked = (
                f"question-{marked.question}",
                {"question": questions[marked.question - 1]["text"]},
            )
            yield from _files(f"{folder}/highlights/{name}", marked, marked.highlights, asked)
            for made in marked.passes:
                number = authors.setdefault(made.author, len(authors) + 1)
                author = f"{'author' if made.finished else 'unfinished'}-{number}-{_safe(made.author)}"
                about = asked | {"author": made.author, "finished": made.finished}
                yield from _files(f"{folder}/{author}/{name}", marked, made.places, about)


def _files(name: str, marked: MarkedNote, places: list[Json], about: Json) -> Iterator[Member]:
    yield f"{name}.txt", marked.note["text"].encode()
    yield f"{name}.ann", "".join(_lines(marked.note["text"], places)).encode()
    yield name + own_marks.SIDECAR, json_bytes(marked.fields | about | {"metadata": marked.note["metadata"]})


def _lines(text: str, places: list[Json]) -> Iterator[str]:
    attributes = 0
    for number, place in enumerate(places, 1):
        if not (fragments := list(_LINE.finditer(text, place["start"], place["end"]))):
            continue
        offsets = ";".join(f"{fragment.start()} {fragment.end()}" for fragment in fragments)
        quote = " ".join(fragment[0] for fragment in fragments)
        yield f"T{number}\t{own_marks.EVIDENCE} {offsets}\t{quote}\n"
        if "code" in place:
            yield f"#{number}\tAnnotatorNotes T{number}\t{' '.join(place['code'].splitlines())}\n"
        for tag in place.get("tags", ()):
            attributes += 1
            yield f"A{attributes}\t{tag.capitalize()} T{number}\n"


def _safe(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "_", text)[:40]
