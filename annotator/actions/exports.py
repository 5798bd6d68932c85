"""Taking a project's data away."""

from collections.abc import Iterator

from annotator.actions.audit import audit
from annotator.formats.exports import Format
from annotator.models import Project, User
from annotator.queries.exports import documents_for_export


def export(user: User | None, project: Project, file_format: Format, *, text: bool) -> Iterator[bytes]:
    audit(user, project.pk, "project.export" if text else "project.export-without-text")
    return (line.encode() for line in file_format.write(documents_for_export(project, user, text=text)))
