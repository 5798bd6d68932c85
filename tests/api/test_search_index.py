"""The search index gives the answers of a scan, and holds no word of a note that is gone."""

import io
import math
import zipfile
from pathlib import Path
from random import Random

import pytest
from django.db import connection

from annotator.actions import search_index
from annotator.actions.archives import archive_bytes
from annotator.actions.backups import back_up
from annotator.actions.erasing import delete_project, erase_patient
from annotator.actions.projects import create_project
from annotator.actions.search_index import index_backlog, unindex
from annotator.models import Document, Form, IndexedRecord, Note, Project, User, full_text
from annotator.queries import search, weak_labels
from annotator.queries.scope import ids_of, with_notes
from annotator.queries.search_index import candidates_for
from modeling.text import query
from tests.api.conftest import Study

WORDS = ["er", "ER", "era", "pr", "her2", "a", "ab", "b_", "2", "é", "e\u0301", "İ", "ς", "мир", "ɑ\u0301"]
WORDS += ["乳", "腺", "か", "ก", "\u0e31", "कि", "क", "ताब", "\u093f", "سَ", "س", "한", "a" * 100, "a" * 101]
WORDS += ["É", "e", "Straße", "STRASSE", "µg", "μg", "m²", "10", "010", "3b", "and", "NEAR", "Σ"]
SYMBOLS = [*"+/.,'’:\\·…‹&|!%<^😀", "\u200b", "\u00ad"]
GAPS = [" ", " ", " ", "\n", "-", " - ", "\u00a0", "\u2013", "", ""]


def pieces(rng, count):
    return [rng.choice(WORDS if rng.random() < 0.8 else SYMBOLS) + rng.choice(GAPS) for _ in range(count)]


def random_term(rng, notes):
    """Mostly a stretch of some note, so that it nearly matches."""
    note = rng.choice(notes)
    start = rng.randrange(len(note))
    term = list("".join(note[start : start + rng.choice([1, 1, 2, 2, 3, 20])]).strip()[:190])
    for _ in range(rng.choice([0, 0, 1, 2])):
        place = rng.choice([len(term), rng.randrange(len(term) + 1)])
        term[place : place + rng.randrange(3)] = rng.choice(["*", "*", "*", "?", " ", "-", " * "])
    return f'"{"".join(term)}"' if any(each.isalnum() for each in term) else "er"


def random_query(rng, notes):
    a, b, c = (random_term(rng, notes) for _ in range(3))
    shapes = [f"{a} OR {b}", f"{a} NOT {b}", f"{a} OR NOT ({b} AND {c})", f"{a} NOT {b}[negated]"]
    return rng.choice([a] * 6 + shapes)


def compare(study, queries):
    """Checks the index's bounds against reading every record. Returns the queries that it decided alone."""
    study.question.form.refresh_from_db()
    cases = study.question.cases.all()
    records = [
        [note.text for note in notes]
        for batch in with_notes(study.question, ids_of(cases))
        for _, notes in batch
    ]
    decided = []
    for source in queries:
        keywords = query.parse(source)
        found = candidates_for(study.question, cases, keywords, math.inf)
        for texts, certain, possible in zip(records, found.certain, found.possible, strict=True):
            assert certain <= keywords.search(texts).matched <= possible, (source, texts)
        decided += [] if found.undecided.any() else [source]
    return decided


def add(study, *texts, first=0):
    rows = [{"patient_id": f"p{n}", "note_id": text[:9], "text": text} for n, text in enumerate(texts, first)]
    assert study.add(rows).state == "done"


def found(study, text):
    part = study.admin.post(f"{study.path}records/search/", text=text, within="notes")
    assert part["at_least"] == part["at_most"] == len(part["found"])
    return sorted(each["record"] for each in part["found"])


def stored_words():
    """All that the index's tables hold, in which SQLite may leave out a word's opening letters."""
    rows = []
    with connection.cursor() as cursor:
        for name in connection.introspection.table_names():
            if name.startswith(full_text.TABLE_PREFIX) and (connection.vendor != "sqlite" or "_data" in name):
                cursor.execute(f"SELECT * FROM {name}")
                rows += cursor.fetchall()
    return str(rows)


@pytest.fixture
def small_shards(monkeypatch):
    for module in ("annotator.models.full_text", "annotator.queries.search_index", search_index.__name__):
        monkeypatch.setattr(f"{module}.SHARD_RECORDS", 16)


@pytest.mark.parametrize("seed", range(2))
def test_the_index_agrees_with_a_scan_on_random_notes_and_queries(empty, small_shards, seed):
    rng = Random(seed)
    notes = [["a ", *pieces(rng, rng.choice([2, 5, 25]))] for _ in range(90)]
    notes[0] += pieces(rng, 1500)  # PostgreSQL holds this one in several rows.
    rows = [
        {
            "patient_id": (patient := rng.randrange(40)),
            "index_date": "2020-06-15" if patient % 4 else "",
            "note_id": number,
            "date": rng.choice(["2020-06-10", "2020-06", "2020", "2019-01-01", "2021-01-01", ""]),
            "note_type": rng.choice(["Clinic", "CLINIC", "Lab"]),
            "text": "".join(note),
        }
        for number, note in enumerate(notes)
    ]
    for part in (rows[:60], rows[60:]):
        assert empty.add(part).state == "done"
    assert IndexedRecord.objects.count() == Document.objects.count() > 30
    assert len(compare(empty, [random_query(rng, notes) for _ in range(200)])) > 60

    Form.objects.update(note_types=["clinic"], days_before=30, days_after=30)
    Note.objects.filter(key__endswith="7").update(withdrawn_at="2024-01-01T00:00Z")
    assert len(compare(empty, [random_query(rng, notes) for _ in range(40)])) > 10
    unindex(Document.objects.filter(key=rows[0]["patient_id"]))
    compare(empty, [random_query(rng, notes) for _ in range(20)])


def test_words_phrases_prefixes_and_punctuation_need_no_reading(empty):
    add(
        empty,
        "S/p mastectomy; HER2+/ER-.",
        "s / p, her2 + breast. Cancer",
        "Crohn’s breast-\ncancer",
        "左乳腺癌",
    )
    queries = ["s/p", "HER2+", "breast cancer", "mastectom*", "br* cancer", "crohn's", "乳腺", "her2 NOT er"]
    assert compare(empty, [*queries, "ER-", "*ectomy", "cancer[negated]"]) == queries


def test_a_phrase_is_found_anywhere_in_a_long_or_repetitive_note(empty):
    numbered = " ".join(f"w{number}" for number in range(17_000))
    add(empty, numbered, "no " * 700 + "pain", " ".join(f"{number:0100}" for number in range(11_000)), "- -")
    phrases = [" ".join(f"w{n}" for n in range(first, first + 16)) for first in [*range(8483, 8502), 16_980]]
    queries = [*phrases, "w1 w3", "no no pain", "pain no", f"{10_999:0100}"]
    assert compare(empty, queries) == queries


def test_it_follows_imports_and_their_undoing(empty):
    add(empty, "Aspirin.", "Nothing.")
    add(empty, "Qxwarfarin.", "Aspirin and qxwarfarin.", first=1)
    assert (found(empty, "qxwarfarin"), found(empty, "aspirin")) == (["p1", "p2"], ["p0", "p2"])
    assert "xwarfarin" in stored_words()
    assert empty.admin.run(f"imports/{empty.project.imports.latest('pk').pk}/undo/").state == "done"
    assert "xwarfarin" not in stored_words()
    add(empty, "Heparin.", first=1)
    queries = ["qxwarfarin", "aspirin", "heparin", "nothing"]
    assert compare(empty, queries) == queries


def test_erasure_and_deletion_leave_no_words_and_spare_the_neighbours(empty):
    add(empty, "Seen with Qzebulon.", "Seen with Yvonnette.")
    User.objects.update(username="first")
    Project.objects.update(name="First")
    empty.project.refresh_from_db()
    other = Study()
    add(other, "Seen alone.")
    assert "zebulon" in stored_words()
    erase_patient(empty.admin.user, empty.project, patient="p0")
    assert "zebulon" not in stored_words()
    assert (found(empty, "seen"), found(other, "seen")) == (["p1"], ["p0"])
    index_backlog()
    assert "zebulon" not in stored_words() and "vonnette" in stored_words()
    delete_project(empty.admin.user, empty.project, name="First")
    index_backlog()
    assert "vonnette" not in stored_words()
    assert compare(other, ["seen alone"]) == ["seen alone"]


@pytest.mark.django_db(transaction=True)
def test_no_erased_word_stays_in_a_backup_or_in_sqlites_files(empty):
    def copies():
        back_up(file := io.BytesIO())
        with zipfile.ZipFile(file) as backup:
            contents = [b"".join(map(backup.read, backup.namelist()))]
        if connection.vendor == "sqlite":
            path = Path(connection.settings_dict["NAME"])
            contents.append(b"".join(each.read_bytes() for each in path.parent.glob(f"{path.name}*")))
        return {(b"xanthippe" in each, b"vonnette" in each) for each in contents}

    add(empty, "Seen with Qxanthippe.", "Seen with Yvonnette.")
    add(empty, "Qxanthippe again.")
    assert copies() == {(True, True)}
    erase_patient(empty.admin.user, empty.project, patient="p0")
    assert copies() == {(False, True)}


def test_a_patient_who_is_erased_while_being_indexed_stays_out(empty, monkeypatch):
    add(empty, "Seen with Qzebulon.", "Seen alone.")
    unindex(Document.objects.all())
    tokenize = search_index.tokenize

    def erase_meanwhile(texts):
        erase_patient(empty.admin.user, empty.project, patient="p0")
        return tokenize(texts)

    with monkeypatch.context() as patch:
        patch.setattr(search_index, "tokenize", erase_meanwhile)
        index_backlog()
    index_backlog()
    assert "zebulon" not in stored_words()
    assert compare(empty, ["alone"]) == ["alone"]


def test_a_project_from_an_archive_is_searched_before_and_after_it_is_indexed(empty):
    add(empty, "Aspirin.", "Nothing.")
    archive = b"".join(archive_bytes(empty.project))
    empty.project = create_project(empty.admin.user, name="Copy")
    assert empty.add(archive).state == "done"
    empty.question = empty.project.questions.get()
    empty.path = f"questions/{empty.question.pk}/"
    assert (found(empty, "aspirin"), compare(empty, ["aspirin"])) == (["p0"], [])
    index_backlog()
    assert (found(empty, "aspirin"), compare(empty, ["aspirin"])) == (["p0"], ["aspirin"])


@pytest.mark.parametrize("module", [search, weak_labels])
def test_a_patient_who_is_erased_during_a_search_is_passed_over(empty, monkeypatch, module):
    def erase_meanwhile(*arguments, **options):
        monkeypatch.undo()
        erase_patient(empty.admin.user, empty.project, patient="p0")
        return with_notes(*arguments, **options)

    add(empty, "Aspirin.", "Nothing.", "Aspirin again.")
    monkeypatch.setattr(module, "with_notes", erase_meanwhile)
    if module is search:
        shown = empty.admin.post(f"{empty.path}records/search/", text="aspirin", within="notes")["found"]
    else:
        rule = {"source": "query", "pattern": "aspirin"}
        shown = empty.admin.post(f"{empty.path}weak-labels/preview/", **rule)["examples"]
    assert [each["record"] for each in shown] == ["p2"]
