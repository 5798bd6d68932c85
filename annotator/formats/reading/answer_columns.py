"""Which columns of a wide table hold answers to which questions, and whether the table is meant so."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from annotator.formats.columns import choose_columns, find_column, fold, listed
from annotator.formats.reading.options import ANSWERS, Options
from modeling.forms.answer_types import AnswerType

VALUE, MISSING, SOURCE, TRY = "", "__missing", "__source", "__try"
_OF_A_MODEL = ("quote", "evidence", "confidence", "probability", "model")
_AUTOMATIC_NAME = re.compile(r"q\d+")
# What Chartlight's wide file and REDCap's export say of their own study, as against of the patient.
_BOOKKEEPING = re.compile(
    r"\w+[^_]__(?:status|exclusion|new_notes|note_withdrawn|event_date|covariate|missing|source"
    r"|try|decided_by|excluded_by)"
    r"|redcap_\w+|\w+_complete|complete\?|event name|repeat instrument|repeat instance"
    r"|data access group|survey identifier|survey timestamp"
)


@dataclass(frozen=True)
class Variable:
    """A question of the project. `id_variable` is set if it came from a dictionary."""

    name: str
    text: str
    form: str
    answer_type: AnswerType
    required: bool
    id_variable: str = ""

    @property
    def is_named_on_purpose(self) -> bool:
        """A table made for Chartlight 0.1 may have a column q1 by chance."""
        return bool(self.id_variable) or not _AUTOMATIC_NAME.fullmatch(self.name)


class Part(NamedTuple):
    """What a column holds of a variable: VALUE, MISSING, SOURCE, TRY, or the box of a choice's code."""

    variable: str
    role: str
    is_box: bool = False


@dataclass
class AnswerColumns:
    variables: Mapping[str, Variable]
    parts: dict[str, Part] = field(default_factory=dict)
    completion: dict[str, str] = field(default_factory=dict)  # by form, REDCap's column of its status
    ambiguous: list[str] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)
    has_label_headers: bool = False

    @property
    def is_own_export(self) -> bool:
        return any(part.role == MISSING for part in self.parts.values())

    @property
    def answered(self) -> list[str]:
        return list(dict.fromkeys(part.variable for part in self.parts.values()))

    @property
    def taken(self) -> set[str]:
        return {*self.parts, *self.completion.values(), *self.ambiguous, *self.passed_over}


def find_answer_columns(
    header: Sequence[str], variables: Sequence[Variable], options: Options
) -> AnswerColumns:
    """By a variable's name or else, as in REDCap's export of labels, by its question's wording."""
    found = AnswerColumns({variable.name: variable for variable in variables})
    by_name, by_wording = _possible_headers(variables)
    # A column that the user gave another meaning keeps it, but a variable may also be the id.
    other = {
        find_column(name, header)
        for f, name in options.columns.items()
        if name and f not in ("patient", "id")
    }
    claims, form = defaultdict[Part, list[str]](list), ""
    for number, column in enumerate(header, 1):
        # A repeated header has been given its number.
        title = " ".join(column.removesuffix(f" ({number})").casefold().split())
        named = by_name.get(title) or by_name.get(title.replace(" ", "_"))
        if column in other:
            continue
        if len(parts := [named] if named else by_wording.get(fold(title), [])) == 1:
            claims[parts[0]].append(column)
            form = found.variables[parts[0].variable].form
            found.has_label_headers |= not named
        elif parts or ("___" in title and title.partition("___")[0] in found.variables):
            found.ambiguous.append(column)
        elif title == "complete?" and form:
            found.completion[form], form = column, ""
        elif title.endswith("_complete") and any(f"{each.form}_complete" == title for each in variables):
            found.completion[title.removesuffix("_complete")] = column
        elif _BOOKKEEPING.fullmatch(title):
            found.passed_over.append(column)
    for part, columns in claims.items():
        if len(columns) == 1:
            found.parts[columns[0]] = part
        else:
            found.ambiguous += columns
    return found


def holds_answers(found: AnswerColumns, header: Sequence[str], options: Options) -> bool | None:
    """Whether the table holds answers; None where the user has to say."""
    if not found.parts or options.answers == "columns":
        return False
    if found.is_own_export or found.completion or any(part.is_box for part in found.parts.values()):
        return not options.columns.get("text")
    taken = found.taken
    rest = [column for column in header if column not in taken]
    fields = choose_columns(
        rest, {f: name for f, name in options.columns.items() if not name or name in rest}
    )
    is_most = len(found.parts) > len(set(rest) - set(fields.values()))
    describes_notes = any(fields[name] for name in ("date", "note_id", "note_type", "spans"))
    if options.columns.get("text") or (fields["text"] and describes_notes):
        return False
    if options.answers:
        return True
    if not any(found.variables[name].is_named_on_purpose for name in found.answered):
        return False
    if fields["text"]:
        return None if is_most else False
    may_be_notes = choose_columns(header, options.columns)["text"]
    may_be_a_models = any(fold(column).endswith(_OF_A_MODEL) for column in rest)
    return True if is_most and len(found.answered) > 1 and not (may_be_notes or may_be_a_models) else None


def id_columns(found: AnswerColumns, header: Sequence[str], options: Options) -> dict[str, str | None]:
    """The columns that name the record. No variable is taken for one, but a patient's id such as `mrn`."""
    chosen = {f: find_column(n, header) or n for f, n in options.columns.items() if n} | {
        f: None for f, name in options.columns.items() if not name
    }
    usable = [
        column
        for column in header
        if (part := found.parts.get(column)) is None
        or not (found.is_own_export or part.role or found.variables[part.variable].answer_type.categories)
    ]
    patient = choose_columns(usable, {})["patient"]
    if patient and "patient" not in chosen and patient not in chosen.values():
        chosen["patient"] = patient
    rest = [column for column in header if column not in found.parts and column not in chosen.values()]
    if "id" not in chosen and not choose_columns(rest, {})["id"]:
        names = (each.id_variable for each in found.variables.values() if each.id_variable)
        chosen["id"] = next(filter(None, (find_column(name, rest) for name in names)), None)
    return chosen | {"text": None}


def question_about(found: AnswerColumns) -> str:
    return f"Some columns are named like questions: {listed(list(found.parts))}. {ANSWERS.request}"


def remarks_on(found: AnswerColumns, are_answers: bool, others: list[str]) -> Iterator[str]:
    """`others` are the columns that are kept as they are."""
    if not are_answers:
        if found.parts:
            yield f"Named like questions, but not read as answers: {listed(list(found.parts))}."
        return
    yield f"Read as answers from an earlier study: {listed(found.answered)}."
    if automatic := [part.variable for part in found.parts.values() if part.role == TRY]:
        yield f"Automatic answers are left out, since no person gave them, in: {listed(automatic)}."
    if found.completion:
        yield "Values become final answers even where REDCap has the form as incomplete or unverified."
    if found.ambiguous:
        yield f"Not read, since they do not each fit one question or choice: {listed(found.ambiguous)}."
    if others:
        yield f"No question has these names, so they are kept as imported columns: {listed(others)}."


def _possible_headers(variables: Sequence[Variable]) -> tuple[dict[str, Part], dict[str, list[Part]]]:
    by_name, by_wording = dict[str, Part](), defaultdict[str, list[Part]](list)
    for variable in variables:
        name, kind = variable.name, variable.answer_type
        by_name |= {name + role: Part(name, role) for role in (VALUE, MISSING, SOURCE, TRY)}
        by_wording[fold(variable.text)].append(Part(name, VALUE))
        for column, choice in zip(kind.columns(name), kind.categories if kind.is_list else (), strict=False):
            by_name[column] = Part(name, choice.code, is_box=True)
            by_wording[fold(f"{variable.text} (choice={choice.label})")].append(by_name[column])
    return by_name, by_wording
