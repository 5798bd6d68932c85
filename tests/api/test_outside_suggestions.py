"""Who is shown suggestions from elsewhere, how they are scored, and which can be left to their source."""

import pytest
from django.utils import timezone

from annotator.models import Assignment, Note, Review
from annotator.queries.study.suggestions import with_and_without
from modeling.statistics.interval import exact_share
from tests.support.delegating import POSITIVES, RECORDS, Delegating
from tests.support.forms import WITH_HEART_FAILURE, WITHOUT_HEART_FAILURE, FormStudy
from tests.support.outside import HEADER, TABLE, outside
from tests.support.pages import markup
from tests.support.suggestions import NOTES


@pytest.fixture
def form(empty):
    empty.question.form.delete()
    empty.add(NOTES)
    form = FormStudy(empty)
    assert empty.add(TABLE, source="Llama").state == "done"
    return form


@pytest.fixture
def reviewer(form):
    return form.study.member("reviewer")


def score(form, variable):
    [source] = form.admin.get(f"{form.path}sources/")
    return next(each for each in source["scores"] if each["variable"] == variable)


def counts(score, *names):
    return [(score[name]["count"], score[name]["total"]) for name in names]


def test_a_reviewer_gets_the_passage_or_a_flag_and_no_confidence(form, reviewer):
    reading = form.take(reviewer, "A")
    assert outside(reading, "hf") == [(True, None, ["Admitted with heart failure"])]
    assert outside(reading, "ef") == [(25, None, ["LVEF is estimated at 25%"])]
    assert outside(reading, "drugs") == [("1", "not_found", [])]
    assert "'source': 'Llama'" in str(reading) and "0.97" not in str(reading)
    assert all(line["answer"] is None and line["draft"] is None for line in reading["lines"])


def test_only_a_finding_needs_a_quote(form, reviewer):
    form.study.add(f"{HEADER}C,adult,yes,,\nC,drugs,none,,".encode(), source="Rules")
    reading = form.take(reviewer, "C")
    assert [outside(reading, name) for name in ("hf", "smoking", "drugs", "adult")] == [
        [(False, None, [])],
        [(None, None, [])],
        [([], None, [])],
        [(True, "no_quote", [])],
    ]


@pytest.mark.parametrize("cause", ["question hidden", "suggestions off", "read in full", "new note"])
def test_they_are_hidden_and_then_not_counted_as_shown(form, reviewer, cause):
    if cause == "question hidden":
        form.admin.call("PATCH", f"questions/{form.questions['hf']}/", shows_suggestions=False)
    elif cause == "suggestions off":
        form.admin.call("PATCH", form.path, suggests=False)
    elif cause == "read in full":
        form.form.entries.update(read_in_full=True)
    else:
        form.study.add(b"mrn,note_id,text\nA,a3,Seen again.")
    assert outside(form.admin.get(f"entries/{form.entry('A').pk}/"), "hf") == []
    assert outside(form.take(reviewer, "A"), "hf") == []
    assert cause == "new note" or not Assignment.objects.get(case__question__variable="hf").saw_suggestion


def test_a_sample_and_an_underlining_pass_have_none(study):
    study.add((HEADER + "".join(f"{record},q1,no,,\n" for record in study.records())).encode())
    study.admin.call("PATCH", study.path, annotators_see_highlights=True)
    assert study.take(study.member("annotator"), "underline")["chart"]["outside_suggestions"] == []
    assert study.answer(study.member("reviewer"), "yes")["chart"]["outside_suggestions"][0]["value"] is False
    study.admin.post(f"{study.path}samples/", kind="audit", size=3)
    assert study.take(study.member("reviewer"))["chart"]["outside_suggestions"] == []


def test_a_withdrawn_note_no_longer_supports_one(form, reviewer):
    Note.objects.filter(key="a2").update(withdrawn_at=timezone.now())
    assert outside(form.take(reviewer, "A"), "hf") == [(True, "not_found", [])]


def test_one_counts_as_shown_where_the_suggester_has_none(form, reviewer):
    form.study.add(f"{HEADER}A,remarks,Moved away,,".encode(), source="Rules")
    form.read(reviewer, "A", WITH_HEART_FAILURE)
    form.read(reviewer, "B", WITHOUT_HEART_FAILURE)
    remarks = Review.objects.filter(assignment__case__question__variable="remarks")
    assert [each.saw_suggestion for each in remarks] == [True, False]
    compared = with_and_without(list(form.form.questions.all()))[form.questions["remarks"]]
    assert (compared.shown.answers, compared.not_shown.answers) == (1, 1)
    assert form.admin.client.get(f"/{form.path}study/").status_code == 200


def test_a_source_is_scored_beside_the_suggester_on_the_same_answers(form, reviewer):
    form.read(reviewer, "A", WITH_HEART_FAILURE | {"ef": 26})
    form.admin.call("PATCH", f"questions/{form.questions['hf']}/", shows_suggestions=False)
    form.read(reviewer, "C", WITHOUT_HEART_FAILURE)
    form.study.add(b"mrn,adult,hf\nB,yes,no", answers="final")
    hf = score(form, "hf")
    # The suggester had nothing for the imported answer.
    assert counts(hf, "right", "paired", "ours", "unsupported") == [(2, 3), (2, 2), (2, 2), (1, 2)]
    assert (hf["suggestions"], hf["in_view"], hf["right"]["low"]) == (3, 1, exact_share(2, 3).low)
    # Within the question's tolerance; and "not documented" is not "never".
    assert counts(score(form, "ef"), "right") + counts(score(form, "smoking"), "right") == [(1, 1), (0, 1)]
    page = markup(form.admin.client.get(f"/{form.path}suggestions/"))
    assert "2 of 3" in page and "in view: 4 of the 6" in page


def test_a_version_that_may_have_learned_the_answer_is_not_scored_on_it(form, reviewer):
    form.read(reviewer, "A", WITH_HEART_FAILURE | {"ef": 55})
    form.form.suggesters.create(
        version=1, questions={}, trained_on={}, quality={}, learned_until=timezone.now()
    )
    given = Assignment.objects.get(case__question__variable="ef")
    given.suggestion |= {"version": 1, "value": 55, "proposal": [55, 1]}
    given.save()
    assert counts(score(form, "ef"), "ours") == [(0, 1)]


def test_an_answer_given_from_other_notes_is_left_out(form, reviewer):
    form.read(reviewer, "A", WITH_HEART_FAILURE)
    form.study.add(b"mrn,note_id,text\nA,a3,Seen again.")
    form.study.add(TABLE, source="Llama")
    assert counts(score(form, "hf"), "right") == [(0, 0)]


def test_an_audit_certifies_a_source_but_never_a_made_up_quote(empty):
    study = Delegating(empty)
    empty.project.answer_sources.all().delete()
    rows = (f"P{n},asthma,{int(n < POSITIVES)},{'Denies asthma.' * (n == 30)},\n" for n in range(RECORDS))
    empty.add((HEADER + "".join(rows)).encode(), source="Llama")
    [offer] = study.offers()
    assert (offer["source_name"], offer["left"] + offer["audit"]) == ("Llama", RECORDS - POSITIVES - 1)
    study.admin.call("PATCH", study.path, suggests=True)
    study.admin.post(f"{study.path}delegations/", sources={"asthma": offer["source"]}, error=20, seed=0)
    assert not any(outside(reading, "asthma") for reading in study.read_audit())
    assert len(study.automatic()) == offer["left"] and "P30" not in study.automatic()
