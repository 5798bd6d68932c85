"""The fonts that come with Chartlight."""

from playwright.sync_api import expect

from tests.support.cohort import as_csv, cohort
from tests.support.reader import wait_until_read

SCRIPTS = "Łódź İzmir Ελλάδα Україна 5 µg ≥ 37 °C ± ← ↑ → ↓ − ✓ ✗ × ☐ ☑ ● “…”"


def test_a_record_waits_for_the_fonts_and_needs_none_from_the_machine(admin, new_page):
    _, question = admin.new_study(as_csv(cohort(2)))
    page, held = new_page(admin.url, admin), []
    page.route("**/SourceSerif4-Regular*", lambda route: held.append(route), times=1)
    page.goto(f"/questions/{question}/review/", wait_until="domcontentloaded")
    page.wait_for_timeout(700)
    expect(page.locator(".block")).to_have_count(0, timeout=1)
    held.pop().continue_()
    wait_until_read(page)

    tools = page.context.new_cdp_session(page)
    tools.send("DOM.enable")
    tools.send("CSS.enable")
    root = tools.send("DOM.getDocument")["root"]["nodeId"]
    for selector in (".block", ".note h2"):
        page.locator(selector).first.evaluate("(element, text) => (element.innerText = text)", SCRIPTS)
        expect(page.locator(selector).first).to_be_in_viewport()
        node = tools.send("DOM.querySelector", {"nodeId": root, "selector": selector})
        fonts = tools.send("CSS.getPlatformFontsForNode", node)["fonts"]
        assert {font["isCustomFont"] for font in fonts} == {True}


def test_a_record_opens_when_the_fonts_fail(admin, new_page):
    _, question = admin.new_study(as_csv(cohort(2)))
    page = new_page(admin.url, admin)
    page.route("**/*.woff2", lambda route: route.abort())
    page.goto(f"/questions/{question}/review/")
    expect(page.locator(".block").first).to_be_visible()
