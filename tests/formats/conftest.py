import pytest

from annotator.formats.notes import NoteRow, Options, Problem, RecordRow, read_notes


@pytest.fixture
def saved(tmp_path):
    def saved(content, name="upload"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return saved


@pytest.fixture
def items(saved):
    """Return the notes, record rows and problems of a path, or of a file with this content."""

    def items(content, name="upload", **options):
        path = saved(content, name) if isinstance(content, (str, bytes)) else content
        found = list(read_notes(path, Options(**options)))
        return [[item for item in found if isinstance(item, kind)] for kind in (NoteRow, RecordRow, Problem)]

    return items


@pytest.fixture
def read(items):
    """Return a file's notes and its problems."""

    def read(content, **options):
        notes, _, problems = items(content, **options)
        return notes, problems

    return read


@pytest.fixture
def notes(read):
    """Return the notes of a file that must have no problems."""

    def notes(content, **options):
        found, problems = read(content, **options)
        assert problems == []
        return found

    return notes
