"""Label Studio's exports: tasks in JSON, and a row for each annotation in JSON-MIN and CSV."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from typing import Any

from annotator.formats import own_marks
from annotator.formats.cells import LABELS, as_text
from annotator.formats.columns import choose_columns
from annotator.formats.reading.files import File
from annotator.formats.reading.items import Problem
from annotator.formats.reading.json_values import Json, at, look_ahead, objects, parsed, read_objects, text_at
from annotator.formats.reading.marks import UNFINISHED, Mark, place_quoted
from annotator.formats.reading.options import Options
from annotator.formats.reading.rows import Format, Row, Rows, row_of

_BOOKKEEPING = {"annotation_id", "annotator", "created_at", "updated_at", "lead_time"}


def is_task(value: Json) -> bool:
    lists = ("annotations", "completions", "predictions")
    return isinstance(value.get("data"), dict) and ("text" not in value or any(key in value for key in lists))


def is_flat(names: Iterable[str]) -> bool:
    return {"annotation_id", "annotator"} <= set(names)


def flat(read: Callable[[File, Options], Rows]) -> Format:
    return Format("Label Studio", partial(_read_flat, read))


def with_tool_id(cells: Json, tool_id: Any, options: Options) -> Json:
    """The tool numbers its own rows. That is an id only where the user's data brought none."""
    named = {field: name for field, name in options.columns.items() if name in cells}
    columns = choose_columns(list(cells), named)
    return cells if tool_id is None or columns["id"] or columns["note_id"] else {"id": tool_id} | cells


def _read_tasks(file: File, options: Options) -> Rows:
    # In a project that only classifies, an annotation without spans says nothing about evidence.
    underlines = cache(
        lambda: any(_spans(results) for task in look_ahead(file) for _, results in _annotations(task))
    )
    for found in read_objects(file):
        if isinstance(found, Problem):
            yield found
        elif isinstance(found[1].get("data"), dict):
            yield _task(*found, options, underlines)
        else:
            yield Problem(found[0], 'The task has no "data".', True)


def _task(line: int, task: Json, options: Options, underlines: Callable[[], bool]) -> Row:
    own = at(task, "meta", own_marks.META)
    cells, passes, remark = dict(task["data"]), defaultdict[str, list[Mark]](list), ""
    answers = []
    for author, results in _annotations(task):
        said = {text_at(result, "from_name"): result.get("value") for result in results}
        if own and own_marks.UNFINISHED in _listed(said.pop(own_marks.STATE, None), "choices"):
            remark = UNFINISHED
            continue
        if own:
            author = next(iter(_listed(said.get(own_marks.AUTHOR), "text")), author)
        if (spans := _spans(results)) or own or underlines():
            passes[author] += _marks(spans, bool(own))
        if chosen := [choice for value in said.values() for choice in _listed(value, "choices")]:
            cells[f"answer by {author}"] = ", ".join(chosen)
            answers += chosen
    if (label := label_of(answers)) is not None:
        cells.setdefault("label", label)
    return row_of(
        line,
        with_tool_id(cells, task.get("id"), options),
        record_metadata=next(iter(objects(at(own, "metadata"))), {}) if own else None,
        passes=partial(place_quoted, passes),
        question=text_at(own, "question"),
        remark=remark,
    )


def label_of(answers: Iterable[str]) -> bool | None:
    """As with any weak label, one yes makes a positive."""
    labels = [LABELS[key] for answer in answers if (key := answer.strip().lower()) in LABELS]
    return any(labels) if labels else None


def _annotations(task: Json) -> Iterator[tuple[str, list[Json]]]:
    for annotation in objects(task.get("annotations") or task.get("completions")):
        if not annotation.get("was_cancelled"):
            yield _author(annotation.get("completed_by")), objects(annotation.get("result"))


def _author(user: Any) -> str:
    name = (text_at(user, "email") or text_at(user, "id")) if isinstance(user, dict) else as_text(user)
    return f"user {name}" if name.isdigit() else name


def _spans(results: list[Json]) -> list[Json]:
    values = (value for result in results for value in objects(result.get("value")))
    # A choice or a comment made on a region repeats its offsets.
    return [value for value in values if "start" in value and any(key.endswith("labels") for key in value)]


def _marks(spans: list[Json], own: bool = False) -> list[Mark]:
    return [
        Mark(
            span["start"], span.get("end"), own_marks.code_of(label) if own else label, text_at(span, "text")
        )
        for span in spans
        for label in _listed(span, "labels") or [""]
    ]


def _listed(value: Any, key: str) -> list[str]:
    found = at(value, key)
    return [item for item in found if isinstance(item, str)] if isinstance(found, list) else []


def _read_flat(read: Callable[[File, Options], Rows], file: File, options: Options) -> Rows:
    underlines = cache(
        lambda: any(
            _span_cell(cell)
            for row in read(file.aside(), options)
            if isinstance(row, Row)
            for cell in row.cells
        )
    )
    for row in read(file, options):
        if isinstance(row, Problem):
            yield row
            continue
        given = dict(zip(row.names, row.cells, strict=True))
        spans = {name: found for name, cell in given.items() if (found := _span_cell(cell))}
        cells = {name: cell for name, cell in given.items() if name not in _BOOKKEEPING and name not in spans}
        passes = {}
        if given.get("annotation_id") and (spans or underlines()):
            passes[_author(given.get("annotator"))] = _marks([s for found in spans.values() for s in found])
        task_id = cells.pop("id", None)
        yield row_of(
            row.line,
            with_tool_id(cells, task_id, options),
            remark=row.remark,
            passes=partial(place_quoted, passes),
        )


def _span_cell(cell: Any) -> list[Json]:
    listed = parsed(cell) if isinstance(cell, str) and cell.startswith("[{") else cell
    return [span for span in objects(listed) if "start" in span and "end" in span]


TASKS = Format("Label Studio", _read_tasks)
