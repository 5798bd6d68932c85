"""Confirming and rejecting passages and codes, and how others see that."""

from functools import partial

import pytest
from playwright.sync_api import expect

from tests.formats.making import attachment, document_reference, lines
from tests.support.cohort import CODE_LIST, EVIDENCE, coded_reports
from tests.support.reader import Pass, Review, drag, edge, expect_saved, press, violations, wait_until_read

LATER = "The ductal carcinoma was excised."
NOTES = [
    {"patient_id": "1", "note_id": "a", "date": "2019-05-01", "text": f"{EVIDENCE} Margins are clear."},
    {"patient_id": "1", "note_id": "b", "date": "2022-08-09", "text": f"{LATER} She is well."},
]


@pytest.fixture
def start(new_page, admin):
    return partial(Review, admin, new_page)


def underlined(review):
    expect_saved(review.page)
    return [mark["quote"] for mark in review.work()["1"]["underlinings"]]


@pytest.mark.parametrize(
    ("last_word", "expected"), [("ductal", EVIDENCE), ("clear.", f"{EVIDENCE} Margins are clear.")]
)
def test_confirming_never_takes_an_underlining_away(start, last_word, expected):
    review = start(NOTES)
    drag(review.page, "invasive", last_word)
    press(review.page, "m", "e")
    assert underlined(review) == [expected]
    press(review.page, "k", "e")
    assert underlined(review) == [expected]
    expect(review.page.locator("#lists .verdict")).to_have_text(["confirmed"])


def test_rejecting_leaves_what_is_underlined_beyond_the_passage(start):
    review = start(NOTES)
    drag(review.page, "invasive", "clear.")
    press(review.page, "m", "x")
    assert underlined(review) == ["Margins are clear."]


def test_the_date_taken_after_confirming_is_the_confirmed_passages(start):
    page = start(NOTES).page
    for keys, date in [("ed", "2019-05-01"), ("d", "2022-08-09"), ("kekjd", "2022-08-09")]:
        press(page, *keys)
        expect(page.get_by_label("Event date")).to_have_value(date)


def test_each_verdict_is_shown_with_its_author(start):
    review = start(NOTES, query="invasive")
    admin, page = review.admin, review.page
    doctor = admin.invite(review.project, "annotator")
    taken = doctor.post(f"questions/{review.question}/next/", task="underline")["assignment"]
    place = {"note": taken["chart"]["notes"][0]["id"], "start": 0, "end": len(EVIDENCE), "quote": EVIDENCE}
    doctor.post(f"assignments/{taken['id']}/underlinings/", add=[place])
    # A search's match, like a passage under "Show more", is not in the list that a record opens with.
    press(page, "x", "/", *"excised", "Enter")
    expect(page.locator("#found")).to_have_text("1 of 1")
    press(page, "Escape", "x")
    expect_saved(page)
    page.reload()
    unlisted = page.locator("#lists section", has_text="Also rejected")
    expect(unlisted.locator(".quote")).to_have_text(LATER)
    wait_until_read(page)
    review.press("n", done=1)

    [record] = admin.get(f"questions/{review.question}/records/")["results"]
    page.goto(f"/records/{record['id']}/")
    expect(page.locator("#lists section", has_text="Keyword hits").locator(".verdict")).to_have_text(
        ["rejected by Admin", f"underlined by {doctor.username.title()}"]
    )
    expect(unlisted.locator(".verdict")).to_have_text("rejected by Admin")
    assert violations(page) == []


def test_adding_and_judging_a_code_are_undone_in_turn_with_marks(new_page, admin):
    _, question = admin.new_study(coded_reports(1, 1), code_system="own", own_codes=CODE_LIST)
    page = new_page(admin.url, admin)
    page.goto(f"/questions/{question}/review/")
    wait_until_read(page)
    press(page, "i", *"cough")
    page.get_by_role("option").first.click()
    press(page, "ArrowRight", "s", "n")
    parts = ["#codes li", "#codes .accept[aria-pressed=true]", "#text .underlining"]
    for key, expected in [("z", "111"), ("z", "110"), ("z", "000"), ("Shift+Z", "110")]:
        page.keyboard.press(key)
        assert "".join(str(min(1, page.locator(part).count())) for part in parts) == expected
    page.keyboard.press("z")
    expect_saved(page)


def test_on_a_tablet_tapping_is_explained_and_the_buttons_cover_no_text(new_page, admin):
    screen = {"has_touch": True, "is_mobile": True, "viewport": {"width": 768, "height": 1024}}
    work = Pass(admin, new_page, "Biopsy shows\ninvasive ductal\ncarcinoma here.", **screen)
    page, text = work.page, work.page.locator("#text").bounding_box()
    expect(page.get_by_text("tap its first word and then its last")).to_be_visible()
    page.touchscreen.tap(*edge(page, "iopsy"))
    expect(page.get_by_text("Tap the last word")).to_be_visible()
    assert page.locator("#text").bounding_box() == text
    assert page.locator("#popover").bounding_box()["y"] >= text["y"] + text["height"]
    page.touchscreen.tap(*edge(page, "arcinoma"))
    page.get_by_role("button", name="Underline", exact=True).tap()
    assert work.stored() == ["Biopsy shows\ninvasive ductal\ncarcinoma"]


def test_work_that_may_rest_on_a_withdrawn_note_is_flagged(new_page, admin):
    kept, wrong = (document_reference(attachment(text.encode()), id=text[:3]) for text in (EVIDENCE, LATER))
    project, question = admin.new_study(lines(kept, wrong).encode())
    page = new_page(admin.url, admin)
    page.goto(f"/questions/{question}/review/")
    wait_until_read(page)
    page.keyboard.press("y")
    expect(page.locator("#idle")).to_be_visible()
    admin.wait(admin.import_file(project, lines(wrong | {"status": "entered-in-error"}).encode()))
    page.get_by_role("link", name="My work").click()
    page.get_by_role("row", name="Note withdrawn").get_by_role("link").click()
    expect(page.locator("#alert")).to_contain_text("1 note was withdrawn by its source")
    expect(page.locator("#alert")).to_have_class("notice caution")
