"""Leaving answers to the suggester, from no labels."""

from annotator.actions.delegations import conclude_audits
from annotator.actions.relearning.scheduler import catch_up
from tests.support.forms import FormStudy

QUESTIONS = [
    {"variable": "asthma", "text": "Does the patient have asthma?"},
    {"variable": "gout", "text": "Does the patient have gout?"},
]
RECORDS, ASTHMA, GOUT = 70, range(14), range(14, 22)


def truth(record):
    return {"asthma": int(record) in ASTHMA, "gout": int(record) in GOUT}


def note(number):
    found = [f"The patient has {name}." for name, has in truth(number).items() if has]
    return f"{number},Seen on day {number}. {' '.join(found) or 'No asthma and no gout.'}\n"


def test_the_queue_seeks_the_scarcest_positives_and_one_audit_certifies_the_rest(empty):
    empty.question.form.delete()
    empty.add(f"mrn,text\n{''.join(map(note, range(RECORDS)))}".encode())
    form, reviewer = FormStudy(empty, QUESTIONS), empty.member("reviewer")

    def read(count):
        records = []
        for _ in range(count):
            reading = form.take(reviewer)
            form.answer(reviewer, reading, truth(record := reading["chart"]["record"]))
            records.append(int(record))
        return records

    for number in [*ASTHMA[:10], RECORDS - 1, RECORDS - 2]:
        form.read(reviewer, str(number), truth(number))
    assert catch_up(form.form)
    assert sorted(read(len(GOUT))) == [*GOUT] and sorted(read(4)) == [*ASTHMA[10:]]
    assert catch_up(form.form)
    offers = form.admin.get(f"{form.path}offers/?error=20")
    sources = {offer["variable"]: offer["source"] for offer in offers if offer["left"]}
    assert sources == {"asthma": "model", "gout": "model"}

    form.admin.post(f"{form.path}delegations/", 201, sources=sources, error=20, seed=0)
    audited = form.form.entries.filter(read_in_full=True).count()
    assert audited < sum(offer["audit"] for offer in offers) * 0.7
    read(audited)
    conclude_audits()
    for each in form.admin.get(f"{form.path}delegations/"):
        assert (each["state"], each["source"]) == ("certified", "model")
        assert each["left"] > 15 and each["least_recall"] >= 0.5
    automatic = form.form.entries.filter(cases__status="automatic")
    assert set(automatic.values_list("cases__automatic_value", flat=True)) == {False}
