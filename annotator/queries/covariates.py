"""The extra columns that imports have brought, as one value for each record."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

from annotator.models import Document, Form, Note, Project

_AGE_OR_SEX = re.compile(r"(patient_?|pt_?)?(age(_?(years|yrs|at_?index))?|sex|gender)")


def column_names(project: Project) -> list[str]:
    imports = project.imports.filter(complete=True)
    return sorted(set(chain.from_iterable(imports.values_list("extra_columns", flat=True))))


def covariates_of(document_ids: Iterable[int]) -> dict[int, dict[str, str]]:
    """The records' imported columns, by document and then by name in lower case.

    A table about whole records comes first. Otherwise the value is that of the latest note that has one.
    """
    ids = list(document_ids)
    notes = Note.objects.filter(document__in=ids, source__complete=True, withdrawn_at=None)
    found: dict[int, dict[str, str]] = defaultdict(dict)
    for document, metadata in chain(
        notes.order_by("date", "pk").values_list("document", "metadata"),
        Document.objects.filter(pk__in=ids).values_list("pk", "metadata"),
    ):
        found[document] |= {name.lower(): value for name, value in metadata.items() if value}
    return found


def shown_columns(form: Form) -> list[str]:
    """The columns shown beside the chart. Any other may be a weak label, which would bias a reviewer."""
    age_and_sex = [
        name for name in column_names(form.project) if _AGE_OR_SEX.fullmatch(name.lower().replace(" ", "_"))
    ]
    return list({name.lower(): name for name in (*age_and_sex, *form.columns)}.values())
