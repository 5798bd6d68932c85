"""Suggested answers and their evidence on the reading screen."""

from playwright.sync_api import expect

from tests.browser.test_form_reading import Study, current, said
from tests.support.cohort import as_csv
from tests.support.forms import QUESTIONS, choices
from tests.support.reader import painted, violations, wait_until_read
from tests.support.suggestions import NOTES

PAUSE = 400  # Quicker letters would be taken for typing.


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        page.wait_for_timeout(PAUSE)


def test_one_key_takes_a_value_with_its_quote(admin, new_page):
    study = Study(admin, new_page, QUESTIONS[2:5], NOTES, suggests=True)
    page = study.open()
    candidates = page.locator("#candidates b")
    expect(candidates).to_have_text(["Yes", "No"])
    assert "No heart failure" in painted(page, "against")
    expect(page.locator("#questions .said")).to_have_text([""] * 3)
    assert violations(page) == []

    press(page, "q")
    expect(candidates).to_have_text(["25%", "55%"])
    press(page, "q", "z")
    expect(said(page, "Lowest ejection fraction")).to_have_text("")
    press(page, "w")
    expect(current(page)).to_contain_text("Its date")
    press(page, "d", "Enter")
    expect(page.locator("#queue")).to_contain_text("1 done")
    assert study.results() == {"hf": True, "ef": 55, "ef_date": "2016-03-02"}
    marks = {name: line["evidence"]["underlinings"] for name, line in study.lines().items()}
    assert [[mark["code"] for mark in marks[name]] for name in ("hf", "ef")] == [["1"], [""]]


def test_a_long_list_of_choices_leaves_the_suggestion_in_view(admin, new_page):
    diagnoses = choices(*(f"Diagnosis {number}" for number in range(30)), "Heart failure")
    question = {"variable": "diagnosis", "text": "Main diagnosis", "kind": "choice", "options": diagnoses}
    page = Study(admin, new_page, [question], NOTES, suggests=True).open()
    expect(page.locator("#candidates button").first).to_be_in_viewport(ratio=1)


def test_an_underlining_names_its_answer_and_a_consent_is_rejected_for_all(admin, new_page):
    study = Study(admin, new_page, QUESTIONS[2:4], NOTES, suggests=True)
    page, dismissals = study.open(), f"questions/{study.questions['hf']}/dismissals/"
    press(page, "Shift+E", "Shift+E")
    expect(page.locator("#lists section", has_text="Underlined").locator(".tag")).to_have_text(
        "supports “No”"
    )
    press(page, "Shift+X")
    expect(page.locator("#alert")).to_contain_text("not found in another patient's notes")
    if page.locator("[data-do=hits]").is_visible():
        press(page, "h")
    page.locator("#lists li", has_text="Risks include").first.click()
    press(page, "Shift+X")
    expect(page.locator("#alert")).to_contain_text("no longer evidence")
    assert len(admin.get(dismissals)) == 1
    with page.expect_response(lambda response: response.request.method == "DELETE"):
        press(page, "z")
    assert admin.get(dismissals) == []


def test_no_keyword_hit_is_hidden_without_a_sign(admin, new_page):
    filler = "The rest of the examination is as it was at the last visit. " * 6
    text = f"Has asthma. {filler}No asthma as a child. {filler}Denies asthma attacks at night."
    _, question = admin.new_study(as_csv([{"patient_id": "1", "text": text}]), suggests=False)
    rule = {"source": "query", "pattern": "asthma", "ignore_context": True}
    admin.wait(admin.post(f"questions/{question}/weak-labels/", **rule))
    page = new_page(admin.url, admin)
    page.goto(f"/questions/{question}/review/")
    wait_until_read(page)
    expect(page.locator("[data-do=hits]")).to_contain_text("2 more keyword hits, both negated")
    expect(page.locator("#text")).not_to_contain_text("as a child")
    press(page, "h")
    expect(page.locator("#lists li")).to_have_count(3)
    expect(page.locator("#text")).to_contain_text("at night")


def test_a_note_opens_on_each_answers_best_passage_and_what_else_fits(admin, new_page):
    rest = ", and the examination is as it was at the last visit" * 4
    text = " ".join(f"{start}{rest}." for start in ["Asthma", "Mild asthma", "Has asthma", "No asthma"])
    _, question = admin.new_study(as_csv([{"patient_id": "1", "text": text}]), suggests=True)
    admin.wait(admin.post(f"questions/{question}/weak-labels/", source="query", pattern="asthma"))
    page = new_page(admin.url, admin)
    page.goto(f"/questions/{question}/review/")
    wait_until_read(page)
    expect(page.locator("#lists li")).to_contain_text(["for “Yes”", "for “No”"])
    expect(page.locator("[data-do=hits]")).to_contain_text("2 more keyword hits")
    press(page, "+")
    expect(page.locator("#lists li")).to_have_count(4)


def test_the_screen_says_when_nothing_bears_on_the_question(admin, new_page):
    page = Study(admin, new_page, QUESTIONS[1:3], b"mrn,text\nA,NECK: Supple.", suggests=True).open()
    expect(page.locator("#lists")).to_contain_text("Nothing in this record was found that bears on")
    expect(page.locator("#text mark")).to_have_count(0)


def test_a_plain_statement_is_listed_and_opened_before_an_unsupported_highlight(admin, new_page):
    rows = [{"patient_id": "1", "text": "Seen in the clinic today.\n\nHas breast cancer."}]
    _, question = admin.new_study(as_csv(rows), suggests=True)
    page = new_page(admin.url, admin)

    def with_a_highlight(route):
        handout = route.fetch().json()
        chart = handout["assignment"]["chart"]
        chart["passages"] = [{"note": chart["notes"][0]["id"], "start": 0, "end": 25, "tags": []}]
        route.fulfill(json=handout)

    page.route("**/next/", with_a_highlight)
    page.goto(f"/questions/{question}/review/")
    wait_until_read(page)
    expect(page.locator("#lists li")).to_contain_text(["Has breast cancer", "Seen in the clinic"])
    expect(page.locator("#lists [aria-current=true]")).to_contain_text("Has breast cancer")
