import pytest

from annotator.models import Underlining
from annotator.queries.examples import trials_for
from tests.support.cohort import is_positive


@pytest.fixture
def record(empty):
    """The route for underlining a record of two notes, and the second note's id."""
    empty.add([{"patient_id": "1", "text": text} for text in ("First.", "😀 left mass")])
    assignment = empty.take(empty.admin, "underline")
    return f"assignments/{assignment['id']}/underlinings/", assignment["chart"]["notes"][1]["id"]


def test_likely_positives_are_handed_out_first_and_once(study):
    study.admin.call("PATCH", study.path, underline_twice=0)
    doctor, order = study.member("annotator"), []
    while assignment := study.take(doctor, "underline"):
        order.append(assignment["chart"]["record"])
        doctor.post(f"assignments/{assignment['id']}/finish/")
    assert [is_positive(key) for key in order] == [True] * 8 + [False] * 16
    assert study.take(study.admin, "underline") is None


def test_changes_can_be_repeated_and_removals_are_kept(empty, record):
    path, note = record
    place = {"note": note, "start": 7, "end": 11, "code": ""}
    for _ in range(2):
        assert empty.admin.post(path, add=[place | {"quote": "mass"}])["underlinings"] == [place]
    for _ in range(2):
        assert empty.admin.post(path, remove=[place])["underlinings"] == []
    assert empty.admin.post(path, add=[place | {"quote": "mass"}])["underlinings"] == [place]
    assert [u.removed_at is None for u in Underlining.objects.order_by("pk")] == [False, True]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"end": 12}, "past the note's 11 characters"),
        ({"start": 8, "end": 11, "quote": "mass"}, "code points"),
        ({"start": 11}, "must end after it starts"),
        ({"start": -1}, "greater than or equal to 0"),
        ({"note": 10**12}, "not part of this record"),
    ],
)
def test_a_bad_span_is_refused_with_everything_sent_with_it(empty, record, change, cause):
    path, note = record
    good = {"note": note, "start": 7, "end": 11, "quote": "mass"}
    assert cause in empty.admin.refused(path, add=[good, good | change])
    assert not Underlining.objects.exists()


def test_only_a_finished_pass_over_all_notes_vouches_for_the_rest(empty, record):
    def example():
        (only,) = (trial.example for trial in trials_for(empty.question, lambda *_: None).values())
        return [only.text[start:end] for start, end in only.spans], only.finished

    path, note = record
    finish = path.replace("underlinings", "finish")
    empty.admin.post(path, add=[{"note": note, "start": 7, "end": 11, "quote": "mass"}])
    assert example() == (["mass"], False)
    empty.admin.post(finish)
    assert example() == (["mass"], True)
    empty.add([{"patient_id": "1", "date": "1999-01-01", "text": "An older note arrives."}])
    empty.admin.post(finish)
    assert example() == (["mass"], False)
    empty.admin.get(path.removesuffix("underlinings/"))
    empty.admin.post(finish)
    assert example() == (["mass"], True)


def test_annotators_see_highlights_only_if_the_admin_says_so(study):
    study.train()
    assert study.take(study.member("annotator"), "underline")["chart"]["passages"] == []
    study.admin.call("PATCH", study.path, annotators_see_highlights=True)
    assert study.take(study.member("annotator"), "underline")["chart"]["passages"]
