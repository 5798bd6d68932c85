from tests.support.cohort import cohort


def next_step(study, caller):
    (loop,) = caller.client.get(f"/projects/{study.project.pk}/").context["loops"]
    return loop.next and loop.next.action


def test_the_home_page_leads_each_role_round_the_loop(empty):
    people = [empty.admin, *(empty.member(role) for role in ("annotator", "reviewer", "adjudicator"))]

    def steps():
        return [next_step(empty, person) for person in people]

    assert steps() == ["Import notes", None, None, None]
    empty.add(cohort(12))
    assert steps() == ["Set weak labels", "Underline records", "Review records", None]
    empty.label()
    assert steps()[0] == "Underline records"
    for _ in range(4):
        people[1].post(f"assignments/{empty.take(people[1], 'underline')['id']}/finish/")
    assert steps()[0] == "Train a model"
    empty.train(method="wlr")
    assert steps()[0] == "Review records"
    for answer in ["unsure", *["no"] * 11]:
        empty.answer(people[2], answer)
    assert steps()[2:] == [None, "Adjudicate"]
    empty.answer(people[3], "no", "adjudicate")
    assert steps() == ["Export", None, None, None]
