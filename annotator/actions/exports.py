"""Taking a project's data away."""

from collections.abc import Iterator

from annotator.actions.audit import audit
from annotator.formats.exports import Format
from annotator.models import Project, User
from annotator.queries.exports import documents_for_export
from modeling.errors import Refusal


def export(user: User | None, project: Project, file_format: Format, *, text: bool) -> Iterator[bytes]:
    if file_format.needs_text and not text:
        raise Refusal("This format holds note text, which cannot be left out. Choose another.")
    audit(user, project.pk, "project.export" if text else "project.export-without-text")
    questions = list(project.questions.order_by("pk").values("text", "code_system"))
    study = {"name": project.name, "unit": project.unit, "questions": questions}
    return file_format.write(documents_for_export(project, user, text=text), study)
