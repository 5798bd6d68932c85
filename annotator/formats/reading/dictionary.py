"""A REDCap data dictionary as forms, with all that they leave out of it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from annotator.errors import Refusal
from annotator.formats import limits
from annotator.formats.cells import BadRow, as_text, is_null, storable
from annotator.formats.reading.answer_columns import Variable
from annotator.formats.reading.dictionary_columns import COLUMNS, NEEDED, api_name
from annotator.formats.reading.dictionary_fields import Field, one_line, plain, read_field
from annotator.formats.reading.items import Problem
from annotator.formats.reading.rows import Row
from modeling.forms import conditions

LEFT_OUT = "The field is left out."


@dataclass
class Dictionary:
    """`forms` are by REDCap's name for the instrument. `lines` has every variable, left out or not."""

    file: str = ""
    id_variable: str = ""
    forms: dict[str, list[Field]] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)

    @property
    def variables(self) -> list[Variable]:
        return [
            Variable(each.variable, each.text, form, each.answer_type, each.required, self.id_variable)
            for form, fields in self.forms.items()
            for each in fields
        ]

    def problem(self, variable: str, message: str, *, skipped: bool = False) -> Problem:
        return Problem(self.lines.get(variable, 0), f"{variable[:100]}: {message}", skipped, self.file)


def read_dictionary(rows: Iterable[Row | Problem], file: str = "") -> Dictionary:
    """A condition may still name what the dictionary lacks, such as a project's imported column."""
    dictionary, cells = Dictionary(file), dict(_cells(rows))
    for line, row in cells.items():
        if (first := dictionary.lines.setdefault(row["field_name"].lower(), line)) != line:
            raise Refusal(f"Lines {first} and {line} both have the variable “{row['field_name'][:100]}”.")
    earlier, headings = set[str](), dict[str, str]()
    for number, (line, row) in enumerate(cells.items()):
        variable, fields = row["field_name"].lower(), _fields_of(dictionary, line, row["form_name"])
        remarks, instrument = list[str](), row["form_name"]
        try:
            # A heading passes to the next question, if the field that it stood on becomes none.
            if heading := one_line(plain(row["section_header"])):
                headings[instrument] = heading
            if number == 0 and row["field_type"].lower() == "text":
                dictionary.id_variable = variable
                continue
            found = replace(read_field(line, row, remarks), section=headings.pop(instrument, ""))
        except BadRow as error:
            dictionary.problems.append(dictionary.problem(variable, f"{error} {LEFT_OUT}", skipped=True))
            continue
        if number == 0:
            remarks.append(
                "The first field is usually the record id. This one is no text, so it is a question."
            )
        if fault := _fault(found.condition, dictionary, earlier):
            remarks.append(condition_dropped(found, fault))
            found = without_condition(found)
        fields.append(found)
        earlier.add(variable)
        dictionary.problems += [dictionary.problem(variable, remark) for remark in remarks]
    for name in [name for name, fields in dictionary.forms.items() if not fields]:
        del dictionary.forms[name]
        message = f"The instrument {name[:100]} has no field that can be a question, so it makes no form."
        dictionary.problems.append(Problem(0, message, False, file))
    if not dictionary.forms:
        raise Refusal("The dictionary has no field that can be a question. Its first is the record id.")
    return dictionary


def without_condition(found: Field) -> Field:
    """The field without its condition. It is then asked where it may not apply, so it cannot be required."""
    return replace(found, condition="", required=False)


def condition_dropped(found: Field, fault: str) -> str:
    optional = ", and is not required" * found.required
    return f"{fault} The question is always asked{optional}."


def _cells(rows: Iterable[Row | Problem]) -> Iterator[tuple[int, dict[str, str]]]:
    line = 0
    for count, row in enumerate(rows, 1):
        if isinstance(row, Problem):
            if row.skipped:
                raise Refusal(f"Line {row.line}: {row.message}")
            continue
        if count > limits.DICTIONARY_FIELDS:
            raise Refusal(f"The dictionary is over the limit of {limits.DICTIONARY_FIELDS:,} fields.")
        given = {api_name(name): _text(cell) for name, cell in zip(row.names, row.cells, strict=True)}
        cells = {name: given.get(name, "") for name in COLUMNS}
        for name in NEEDED:
            if name not in given:
                raise Refusal(f"The data dictionary has no column “{COLUMNS[name]}”.")
            if name != "field_label" and not cells[name]:
                raise Refusal(f"Line {row.line}: the column “{COLUMNS[name]}” is empty.")
        if sum(map(len, cells.values())) > limits.FIELD_CHARACTERS:
            raise Refusal(
                f"Line {row.line}: the field is over the limit of {limits.FIELD_CHARACTERS:,} characters."
            )
        # The API's JSON is one long line.
        line = max(row.line, line + 1)
        yield line, cells


def _text(cell: object) -> str:
    """R writes NA for an empty cell."""
    text = storable(as_text(cell)).replace("\r\n", "\n").strip()
    return "" if is_null(text) or text == "NA" else text


def _fields_of(dictionary: Dictionary, line: int, instrument: str) -> list[Field]:
    name = "_".join(instrument.lower().split())
    if name in dictionary.forms and name != next(reversed(dictionary.forms)):
        raise Refusal(f"Line {line}: the fields of the instrument {name[:100]} must stand together.")
    return dictionary.forms.setdefault(name, [])


def _fault(condition: str, dictionary: Dictionary, earlier: set[str]) -> str:
    try:
        names = conditions.names(conditions.parse(condition))
    except Refusal:
        return (
            f"The branching logic “{one_line(condition)}” is not supported: "
            "it can compare fields with values, but has no functions, sums, events or instances."
        )
    for name in sorted(names - earlier):
        if "-" in name:
            return f"The branching logic names the smart variable [{name[:100]}], which is not supported."
        if name in dictionary.lines:
            return f"The branching logic names [{name[:100]}], which is no question above this one."
    return ""
