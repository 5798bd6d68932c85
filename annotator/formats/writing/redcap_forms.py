"""The zip for REDCap: records that fit each dictionary, and a list of what REDCap cannot hold."""

import tempfile
from collections.abc import Collection, Iterator, Sequence
from typing import IO

from annotator.formats.writing import redcap
from annotator.formats.writing.redcap_dictionary import dictionary_of, write_dictionary
from annotator.formats.writing.redcap_fields import Field, InvalidValue, imported_field
from annotator.formats.writing.streams import (
    BYTE_ORDER_MARK,
    Cells,
    Member,
    blocks_of,
    csv_line,
    csv_table,
    value_cell,
    zipped,
)
from annotator.formats.writing.study import Form, Record, Study, Variable, outline, variables_of

# The other reasons are what an empty field means in REDCap too.
_LISTED_REASONS = ("not_documented", "unsure")


def write_redcap(study: Study) -> Iterator[bytes]:
    return zipped(_members(study))


def _members(study: Study) -> Iterator[Member]:
    """Each REDCap project's files. Those of the earliest form lie at the top, so that they never move."""
    projects: dict[tuple[bool, str], list[Form]] = {}
    for form in study.forms:
        if form.variables:
            projects.setdefault((form.is_single, form.id_variable), []).append(form)
    for place, forms in enumerate(list(projects.values()) or [[]]):
        if all(form.is_single for form in forms):
            members = redcap.members(study.documents(forms), outline(forms))
        else:
            members = _form_members(study, forms)
        for name, content in members:
            yield f"{forms[0].name}/{name}" if place else name, content


def _form_members(study: Study, forms: Sequence[Form]) -> Iterator[Member]:
    variables = variables_of(forms)
    if forms[0].id_variable:
        fields = {each.name: field for each in variables if (field := imported_field(each))}
    else:
        rows = dictionary_of(forms)
        fields = {each.name: Field(each, rows[each.name], each.kind) for each in variables}
        yield "dictionary.csv", write_dictionary(list(rows.values()))
    with tempfile.TemporaryFile() as file:
        records = _Records(study, forms, fields, file)
        yield "records.csv", csv_table(records.header(), map(records.row, study.records(forms)))
        warnings = redcap.id_warnings(records.ids)
        if records.left_out:
            yield "left-out.csv", blocks_of(file)
            warnings.append(
                f"Answers that REDCap cannot hold: {records.left_out:,}. left-out.csv lists them."
            )
    warnings += [redcap.AUTOMATIC_LEFT_OUT] * any(each.tries for each in variables)
    warnings += _field_warnings(fields.values())
    if warnings:
        yield "warnings.txt", "".join(f"{warning}\n" for warning in warnings).encode()


def _field_warnings(fields: Collection[Field]) -> list[str]:
    found = {
        "Values were not checked against the validation of": [each for each in fields if not each.is_checked],
        "Check that the codes mean the same in REDCap. Choices were reworded here in": [
            each for each in fields if each.is_reworded
        ],
        "A condition that names something outside the dictionary was left out of": [
            each
            for each in fields
            if each.variable.condition
            and not each.variable.dictionary_row
            and not each.row["branching_logic"]
        ],
    }
    return [
        f"{cause}: {', '.join(each.variable.name for each in named)}."
        for cause, named in found.items()
        if named
    ]


class _Records:
    """Makes the rows of records.csv, and meanwhile writes what they leave out to `file`."""

    def __init__(
        self, study: Study, forms: Sequence[Form], fields: dict[str, Field], file: IO[bytes]
    ) -> None:
        self._forms, self._fields, self._file = forms, fields, file
        self._hidden = {
            each.name for each in variables_of(forms) if each.kind.may_identify and not study.text
        }
        self.ids, self.left_out = list[str](), 0
        file.write(BYTE_ORDER_MARK + csv_line(["record_id", "variable", "value", "missing", "cause"]))

    def header(self) -> list[str]:
        header = [self._forms[0].id_variable or "record_id"]
        for form in self._forms:
            fields = [self._fields.get(each.name) for each in self._shown(form)]
            header += [
                *(name for field in fields if field for name in field.columns),
                f"{form.name}_complete",
            ]
        return header

    def row(self, record: Record) -> Cells:
        self.ids.append(record.id)
        cells: Cells = [record.id]
        for form in self._forms:
            for variable in self._shown(form):
                cells += self._cells(record, variable)
            form_status = record.forms[form.name]
            cells.append(redcap.completion(form_status.status, form_status.note_withdrawn))
        return cells

    def _shown(self, form: Form) -> Iterator[Variable]:
        """The form's variables that get a column.

        Without text, free text has none: an empty one could overwrite what REDCap has.
        """
        return (variable for variable in form.variables if variable.name not in self._hidden)

    def _cells(self, record: Record, variable: Variable) -> Cells:
        result, field = record.results[variable.name], self._fields.get(variable.name)
        if result.try_number:
            cause = "A field cannot say that its answer is automatic."
        elif result.value is None:
            cause = "A field cannot say why it is empty." if result.missing in _LISTED_REASONS else ""
        elif field is None:
            cause = "The dictionary lacks this question."
        else:
            try:
                return field.cells(record)
            except InvalidValue as invalid:
                cause = str(invalid)
        if cause:
            self.left_out += 1
            self._file.write(
                csv_line([record.id, variable.name, value_cell(result.value), result.missing, cause])
            )
        return [None] * len(field.columns) if field else []
