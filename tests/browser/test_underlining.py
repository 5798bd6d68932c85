import json
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect

from tests.support.install import PASSWORD
from tests.support.reader import Pass, drag, edge, expect_saved, painted, press, wait_until_read


@pytest.fixture
def start(new_page, admin):
    return partial(Pass, admin, new_page)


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
    work.page.get_by_role("button", name="Remove").click()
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
    stray = json.dumps(
        {"assignment": 999_999, "change": {"add": [], "remove": [], "reject": [], "restore": []}}
    )
    work.page.evaluate("([key, value]) => localStorage.setItem(key, value)", [key, stray])
    work.page.route("**/assignments/999999/**", lambda route: route.abort())
    work.page.reload()
    wait_until_read(work.page)
    drag(work.page, "mass")
    work.page.keyboard.press("d")
    expect(work.page.locator("#idle")).to_be_visible()
    assert work.admin.export(work.project)["1"]["questions"][0]["underlinings"][0]["quote"] == "mass"


def test_by_keyboard_alone(start):
    work = start(
        "Seen by Dr. Ortiz today. Biopsy shows invasive ductal carcinoma, grade two. Plan is surgery."
    )
    steps = [
        (["ArrowRight", "s"], ["Seen by Dr. Ortiz today."]),
        (["z", "ArrowDown", "ArrowLeft", *["ArrowRight"] * 3, "Shift+ArrowRight", "m"], ["invasive ductal"]),
        (["]", "]", "{"], ["shows invasive ductal carcinoma, grade"]),
        (["[", "}"], ["invasive ductal carcinoma"]),
        (["ArrowRight", *["ArrowRight"] * 8, "Delete"], ["invasive", "carcinoma"]),
        (["z", "Escape", "j", "Delete"], []),
    ]
    for keys, expected in steps:
        press(work.page, *keys)
        assert work.stored() == expected, keys


def test_by_touch(start):
    work = start("Biopsy shows invasive ductal carcinoma. Plan is surgery.", has_touch=True, is_mobile=True)

    def tap(*words, then):
        for word in words:
            work.page.touchscreen.tap(*edge(work.page, word))
        work.page.locator("#reader").get_by_role("button", name=then, exact=True).tap()
        return work.stored()

    assert tap("vasive", "cinoma", then="Underline") == ["invasive ductal carcinoma"]
    assert tap("ctal", then="Start a word later") == ["ductal carcinoma"]
    assert tap("rgery", then="Sentence") == ["ductal carcinoma", "Plan is surgery."]
    assert tap("ctal", then="Remove") == ["Plan is surgery."]
    assert tap(then="Undo") == ["ductal carcinoma", "Plan is surgery."]
    assert tap(then="Redo") == ["Plan is surgery."]


def test_dragging_with_alt_takes_words_out(start):
    work = start("Biopsy shows invasive ductal carcinoma.")
    drag(work.page, "Biopsy", "carcinoma")
    work.page.keyboard.down("Alt")
    drag(work.page, "shows")
    assert work.stored() == ["Biopsy", "invasive ductal carcinoma"]


def test_span_201_appears_at_once_and_only_once(start):
    work = start("".join(f"Finding {number} is here.\n" for number in range(200)) + "One more mass.")
    assignment = work.doctor.get(f"assignments/{work.page.url.rpartition('=')[2]}/")["assignment"]
    note = assignment["chart"]["notes"][0]
    starts = assignment["chart"]["sentences"][0][:200]
    places = [{"note": note["id"], "start": start, "end": start + 7, "quote": "Finding"} for start in starts]
    work.doctor.post(f"assignments/{assignment['id']}/underlinings/", add=places)
    work.page.reload()
    wait_until_read(work.page)
    work.page.context.set_offline(True)
    for _ in range(2):
        drag(work.page, "mass")
        assert painted(work.page, "underlining") == "Finding" * 200 + "mass"
    expect(work.page.locator("#lists li", has_text="One more mass")).to_be_visible()
    work.page.context.set_offline(False)
    assert len(work.stored()) == 201


def test_offsets_survive_the_round_trip_for_any_text(start):
    """Places go from the server to the page, are read back off its text nodes, and must be unchanged."""
    page = start("Any record.").page
    tricky = st.sampled_from(
        ["\r\n", "\r", "\n", " ", "😀", "👩‍👩‍👧", "e\u0301", "שלום", "\u202e", "\ufeff", "<b>"]
    )
    characters = st.characters(exclude_categories=["Cs"], exclude_characters="\0")

    @settings(derandomize=True, deadline=None, max_examples=150, database=None)
    @given(st.lists(tricky | characters, min_size=1).map("".join), st.sampled_from([1, 1, 900]), st.data())
    def check(piece, times, data):
        text = piece * times
        start = data.draw(st.integers(0, len(text) - 1))
        end = data.draw(st.integers(start + 1, len(text)))
        place = {"note": 1, "start": start, "end": end}
        assert page.evaluate(ROUND_TRIP, [text, place]) == [place, text[start:end]]

    check()


ROUND_TRIP = """async ([text, stored]) => {
  const names = ["chart", "folding", "text-view"];
  const modules = names.map((name) => import(`/static/frontend/reader/${name}.js`));
  const [{ Chart }, { Folding }, { TextView }] = await Promise.all(modules);
  const layouts = [{ sections: [], breaks: [], columns: [] }];
  const empty = { sentences: [[]], layouts, repeats: [], term_lists: [] };
  const chart = new Chart({ notes: [{ id: 1, date: "", text }], ...empty });
  const [folding, view] = [new Folding(chart), new TextView(document.querySelector("#text"), chart, {})];
  folding.show({ index: 0, start: 0, end: text.length });
  view.setMarks({ underlining: [chart.place(stored)] });
  view.draw(folding, null);
  const [marks, range] = [[...view.content.querySelectorAll(".underlining")], new Range()];
  range.setStartBefore(marks[0]);
  range.setEndAfter(marks.at(-1));
  const [place] = view.placesIn(range);
  return [chart.stored(place), chart.quote(place)];
}"""
