import pytest

from annotator.formats.notes import NoteRow, Options, Problem, read_notes


@pytest.fixture
def saved(tmp_path):
    def saved(content):
        path = tmp_path / "upload"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return saved


@pytest.fixture
def read(saved):
    """Return a file's notes and its problems."""

    def read(content, **options):
        items = list(read_notes(saved(content), Options(**options)))
        return [i for i in items if isinstance(i, NoteRow)], [i for i in items if isinstance(i, Problem)]

    return read


@pytest.fixture
def notes(read):
    """Return the notes of a file that must have no problems."""

    def notes(content, **options):
        found, problems = read(content, **options)
        assert problems == []
        return found

    return notes
