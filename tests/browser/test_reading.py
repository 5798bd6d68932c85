"""Finding one's way through a record."""

from functools import partial

import pytest
from playwright.sync_api import expect

from tests.support.cohort import cohort
from tests.support.reader import Review, drag, edge, expect_saved, painted, press

HISTORY = (
    "She had a mastectomy for ductal carcinoma in the spring. Radiation followed and was well tolerated."
)
SCAN = "Today's scan shows evidence of recurrent or metastatic disease in the chest, abdomen and pelvis."


@pytest.fixture
def start(new_page, admin):
    return partial(Review, admin, new_page)


def record(*texts, **columns):
    return [
        {"patient_id": "1", "date": f"{2010 + i}-06-01", "note_type": "ABC"[i % 3], "text": text, **columns}
        for i, text in enumerate(texts)
    ]


def filler(word, lines=60):
    return "".join(f"Line {number} about the {word} is here.\n" for number in range(lines))


def shown(page):
    return " ".join(page.locator(".block").all_text_contents())


def test_one_key_unfolds_a_gap_a_note_or_everything(start):
    page = start(record(f"{filler('arm')}{HISTORY}\n{filler('leg')}", filler("hip"))).page

    def seen():
        return sum(f"Line 30 about the {word}" in shown(page) for word in ("arm", "leg", "hip"))

    assert seen() == 0
    for expected, key in enumerate("gof", 1):
        press(page, key)
        assert seen() == expected
        expect(page.locator("#text .current")).to_be_in_viewport()
        expect(page.get_by_role("heading", name="2010-06-01 · A")).to_be_in_viewport()
        expect(page.get_by_role("button", name="Yes")).to_be_in_viewport()


def test_a_word_on_the_last_line_of_a_folded_record_is_found_and_shown(start):
    page = start(record(HISTORY, filler("hip", 900) + "Takes Anastrozole\ndaily (1 mg).")).page
    page.keyboard.press("/")
    page.keyboard.type("anastrozole daily (1")
    page.keyboard.press("Enter")
    expect(page.locator("#found")).to_have_text("1 of 1")
    expect(page.locator("#text .found")).to_be_in_viewport()
    expect(page.locator("#queue")).to_contain_text("0 done")
    press(page, "Escape", "Escape")
    expect(page.locator("#text .found")).to_have_count(0)


def test_copied_text_is_folded_and_listed_once_but_a_changed_word_is_not(start):
    cleared = SCAN.replace("shows", "shows no")
    page = start(record(f"{HISTORY} {SCAN}", f"{HISTORY} {cleared}"), "ductal OR recurrent").page
    expect(page.locator("#lists li")).to_contain_text(["×2", "shows evidence", "negated"])
    press(page, "f")
    assert (shown(page).count(HISTORY), shown(page).count(cleared)) == (1, 1)
    page.locator(".repeat").get_by_role("button", name="2010-06-01 · A").click()
    assert painted(page, "current") == HISTORY
    press(page, "r")
    assert shown(page).count(HISTORY) == 2


def test_the_same_words_under_a_family_heading_are_another_passage(start):
    page = start(record("Family history:\nGout\nDuctal cancer", "Problems:\nGout\nDuctal cancer")).page
    expect(page.locator("#lists li")).to_contain_text(["family", "2011"])


def test_filters_the_timeline_and_the_map(start):
    page = start(record(*(f"{filler(f'part{i}')}Ductal finding number {i}." for i in range(6)))).page
    press(page, "l", "Tab", "Space")
    expect(page.locator("#lists .source")).to_have_text(["2011-06-01 · B", "2014-06-01 · B"])
    page.get_by_label("From").fill("2012-01-01")
    expect(page.locator("#text h2")).to_have_text(["2014-06-01 · B"])
    expect(page.locator("#view-facts")).to_have_text("Filters leave out 5 notes.")
    page.get_by_role("button", name="Clear").click()
    press(page, "Escape", "f")

    box = page.locator("#timeline svg").bounding_box()
    page.mouse.click(box["x"] + 0.6 * box["width"], box["y"] + 5)
    expect(page.get_by_text("Line 0 about the part3")).to_be_in_viewport()
    press(page, ".")
    expect(page.get_by_text("Line 0 about the part4")).to_be_in_viewport()
    page.wait_for_timeout(400)
    ticks = page.locator("#map [data-name=evidence]").get_attribute("d").split("M0 ")[1:]
    assert len(ticks) == 6
    box = page.locator("#map").bounding_box()
    page.mouse.click(box["x"] + 5, box["y"] + float(ticks[0].removesuffix("h1")) * box["height"])
    expect(page.locator("#text .hit").first).to_be_in_viewport()


def test_nothing_outside_the_window_is_shown_or_found(start):
    page = start(record("Secret ductal.", HISTORY, index_date="2011-06-10"), days_before=30).page
    press(page, "f", "/", *"secret")
    expect(page.locator("#found")).to_have_text("0 found")
    assert "Secret" not in page.content()


def test_more_and_less_change_how_much_is_highlighted(start):
    page = start(cohort(12), train=True).page
    first = painted(page, "passage")
    press(page, "+")
    assert painted(page, "reserve")
    press(page, *"------")
    assert not painted(page, "reserve")
    assert painted(page, "passage") in first
    expect(page.locator("#lists li")).to_have_count(1)


def test_an_admin_searches_the_records_by_id_or_words(start):
    review = start(cohort(12))
    page = review.page
    page.goto(f"/questions/{review.question}/records/")
    for typed, expected in [
        ("01", ["001", "010", "011"]),
        ("mother AND carcin*", ["001", "004", "007", "010"]),
    ]:
        page.get_by_role("searchbox").fill(typed)
        page.keyboard.press("Enter")
        expect(page.locator("#findings a")).to_have_text(expected)
    assert "mother" not in page.url


def test_one_key_goes_to_the_earliest_passage(start):
    page = start(record("Ductal at first.", filler("hip"), "Ductal again.")).page
    press(page, "j", "t", "d")
    expect(page.locator("#event-date")).to_have_value("2010-06-01")


def test_a_run_together_note_is_set_out_searched_and_underlined_at_its_own_offsets(start, admin):
    text = "HISTORY: , 😀 Left leg pain.,IMPRESSION:,1.  Ductal cyst.,2.  EF 35%.\nSodium\t140\nK\t4"
    review = start(record(text))
    page = review.page
    admin.post(f"projects/{review.project}/term-lists/", name="Pain", colour="red", query="pain*")
    page.reload()
    expect(page.locator("#lists .source")).to_contain_text("Impression")
    press(page, "f")
    assert "".join(page.locator("#text .block").all_text_contents()) == text
    assert edge(page, "Left")[1] < edge(page, "IMPRESSION")[1] < edge(page, "Ductal")[1]
    assert edge(page, "140")[0] == pytest.approx(edge(page, "\t4", last=True)[0], abs=9)

    page.get_by_role("button", name="Pain 1").click()
    expect(page.locator("#text .term.red.current")).to_have_text("pain")
    press(page, "/", *"EF", "Enter")
    expect(page.locator("#text .current")).to_have_text("EF")
    expect(page.locator("#found")).to_have_text("1 of 1")
    page.route("**/search/", lambda route: route.abort())
    press(page, "x")
    expect(page.locator("#found")).to_have_text("Not searched")

    drag(page, "cyst", "EF")
    press(page, "m")
    expect(page.locator("#text .underlining").first).to_be_visible()
    expect_saved(page)
    assert [each["quote"] for each in review.work()["1"]["underlinings"]] == ["cyst.,2.  EF"]
