import json

import pytest
from playwright.sync_api import expect

from tests.support.install import PASSWORD
from tests.support.reader import drag, edge, expect_saved, painted, wait_until_read


class Pass:
    """An annotator's open record, made of the given notes."""

    def __init__(self, admin, new_page, *texts, **options):
        lines = (json.dumps({"patient_id": "1", "note_id": i, "text": text}) for i, text in enumerate(texts))
        self.admin = admin
        self.project, question = admin.new_study("\n".join(lines).encode())
        self.doctor = admin.invite(self.project, "annotator")
        self.page = new_page(admin.url, self.doctor, **options)
        self.page.goto(f"/questions/{question}/underline/")
        wait_until_read(self.page)

    def stored(self, *fields):
        expect_saved(self.page)
        underlinings = self.admin.export(self.project)["1"]["questions"][0]["underlinings"]
        return [tuple(u[field] for field in fields) if fields else u["quote"] for u in underlinings]


@pytest.fixture
def start(new_page, admin):
    return lambda *texts, **options: Pass(admin, new_page, *texts, **options)


@pytest.mark.parametrize(
    ("text", "span"),
    [
        ("😀 left mass", (7, 11)),
        ("a\r\nb\r\nmass", (6, 10)),
        ("a\rb\rmass", (4, 8)),
        ("👩‍👩‍👧 cafe\u0301 שלום עולם then mass here", (27, 31)),
        ("  <b>x</b> &amp; mass", (17, 21)),
    ],
)
def test_offsets_are_code_points_and_drawn_the_same_after_a_reload(start, text, span):
    work = start(text)
    drag(work.page, "mass")
    assert work.stored("start", "end", "quote") == [(*span, "mass")]
    work.page.reload()
    expect(work.page.locator("#text .underlining")).to_have_text("mass")


def test_a_selection_snaps_to_words_and_extends_what_it_overlaps(start):
    work = start("Biopsy shows invasive ductal carcinoma, grade two.")
    drag(work.page, "vasive duc")
    assert work.stored() == ["invasive ductal"]
    drag(work.page, "tal carc")
    drag(work.page, "ductal")
    assert work.stored() == ["invasive ductal carcinoma"]


def test_a_drag_across_lines_screens_and_notes_underlines_exactly_that_text(start):
    middle = "".join(f"Line {number} of a long note.\r\n" for number in range(400))
    work = start(f"Before. Start here\r\n{middle}last line", "Second note, stop there. After.")
    drag(work.page, "Start here", "stop there.")
    assert work.stored() == [f"Start here\r\n{middle}last line", "Second note, stop there."]


def test_a_click_and_a_shift_click_screens_apart(start):
    middle = "A line of a long note.\n" * 800
    work = start(f"Before. Start here\n{middle}stop there. After.")
    work.page.mouse.click(*edge(work.page, "Start here"))
    point = edge(work.page, "stop there.", last=True)
    work.page.keyboard.down("Shift")
    work.page.mouse.click(*point)
    assert work.stored() == [f"Start here\n{middle}stop there."]


def test_removing_undoing_and_redoing(start):
    work = start("One mass and one cyst.")
    drag(work.page, "mass")
    drag(work.page, "cyst")
    work.page.locator("#text .underlining").first.click()
    work.page.get_by_role("button", name="Remove underlining").click()
    assert work.stored() == ["cyst"]
    for key, expected in [("z", ["mass", "cyst"]), ("Control+z", ["mass"]), ("Shift+Z", ["mass", "cyst"])]:
        work.page.keyboard.press(key)
        assert work.stored() == expected


def test_work_done_offline_is_shown_as_unsaved_and_survives_closing_the_tab(start):
    work = start("One mass and one cyst.")
    page, context = work.page, work.page.context
    context.set_offline(True)
    drag(page, "mass")
    page.keyboard.press("d")
    expect(page.locator("#save-state")).to_contain_text("1 change not saved")
    expect(page.locator("#alert")).to_contain_text("Not saved")
    assert painted(page, "underlining") == "mass"
    assert "mass" not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")

    address = page.url
    page.close()
    context.set_offline(False)
    work.page = context.new_page()
    work.page.goto(address)
    assert work.stored() == ["mass"]
    assert work.page.evaluate("localStorage.length") == 0


def test_work_survives_an_expired_sign_in(start):
    work = start("One mass.")
    page = work.page
    page.context.clear_cookies()
    drag(page, "mass")
    with page.context.expect_page() as opened:
        page.locator("#save-state").get_by_role("link", name="Sign in").click()
    opened.value.get_by_label("Username").fill(work.doctor.username)
    opened.value.get_by_label("Password").fill(PASSWORD)
    opened.value.keyboard.press("Enter")
    assert work.stored() == ["mass"]


def test_two_tabs_do_not_undo_each_other(start):
    work = start("One mass and one cyst.")
    other = work.page.context.new_page()
    other.goto(work.page.url)
    wait_until_read(other)
    drag(other, "cyst")
    expect_saved(other)
    work.page.mouse.dblclick(*edge(work.page, "ass"))
    assert work.stored() == ["mass", "cyst"]
    assert painted(work.page, "underlining") == "masscyst"


def test_a_change_that_another_tab_sent_and_undid_does_not_come_back(start):
    work = start("One mass and one cyst.")
    first = work.page
    first.route("**/underlinings/", lambda route: route.abort())
    drag(first, "mass")
    work.page = first.context.new_page()
    work.page.goto(first.url)
    work.page.locator("#text .underlining").click()
    work.page.keyboard.press("Delete")
    assert work.stored() == []
    first.unroute("**/underlinings/")
    expect_saved(first)
    assert work.stored() == []
    assert painted(first, "underlining") == ""


def test_a_change_that_cannot_be_delivered_holds_up_no_other_record(start):
    work = start("One mass.")
    key = f"chartlight.outbox.{work.page.locator('#reader').get_attribute('data-outbox')}.0"
    stray = json.dumps({"assignment": 999_999, "change": {"add": [], "remove": []}})
    work.page.evaluate("([key, value]) => localStorage.setItem(key, value)", [key, stray])
    work.page.reload()
    wait_until_read(work.page)
    drag(work.page, "mass")
    work.page.keyboard.press("d")
    expect(work.page.locator("#idle")).to_be_visible()
    assert work.admin.export(work.project)["1"]["questions"][0]["underlinings"][0]["quote"] == "mass"
