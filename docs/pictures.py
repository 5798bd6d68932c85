"""Walks through first-study.md in a browser, and takes its pictures anew.

After `./run test` has installed Playwright: .venv/bin/python -m docs.pictures /usr/bin/chromium
"""

import argparse
import csv
import sys
import tempfile
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

from benchmarks.deployment import Deployment
from benchmarks.person import PASSWORD

DOCS = Path(__file__).parent
WIDTH, HEIGHT = 1280, 760
# What the example's synthetic notes were written from: the tumor's size, and the code of the smoking status.
# None is "not documented". A patient without a size has not had breast cancer.
SIZES = {"P0004": "2", "P0015": None, "P0023": None, "P0026": "2.1", "P0038": "1.9"}
SMOKING = {
    **dict.fromkeys(("P0003", "P0008", "P0026"), "2"),
    **dict.fromkeys(("P0004", "P0005", "P0006", "P0010", "P0015", "P0023", "P0038"), "3"),
    **dict.fromkeys(("P0007", "P0009")),
}
PICTURED_RECORD = "P0026"
# The reading screen ignores keys that come faster than a person could decide.
KEY_PAUSE_MS = 700


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chromium", help="the browser's program")
    parser.add_argument("--python", default=sys.executable, help="that of the install to walk through")
    given = parser.parse_args()
    expect.set_options(timeout=120_000)
    with (
        tempfile.TemporaryDirectory() as folder,
        Deployment(Path(folder), python=given.python) as server,
        sync_playwright() as playwright,
    ):
        server.serve()
        browser = playwright.chromium.launch(executable_path=given.chromium)
        page = browser.new_page(base_url=server.url, viewport={"width": WIDTH, "height": HEIGHT})
        begin(page, server.admin_link())
        import_files(page)
        review(page)
        see_results(page)
        export(page)


def begin(page: Page, link: str) -> None:
    page.goto(link)
    page.get_by_label("Your name").fill("Ada")
    page.get_by_label("Username").fill("ada")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    _press(page, "Create account")
    page.get_by_label("Name").fill("First study (synthetic)")
    _press(page, "Create project")


def import_files(page: Page) -> None:
    _follow(page, "Import notes")
    page.locator("#file").set_input_files([DOCS / "example/notes.csv", DOCS / "example/form.csv"])
    expect(page.locator("#preview")).to_be_visible()
    _take(page, "import", down_to="#forms")
    _press(page, "Import")
    expect(page.locator("main")).to_contain_text("Added 55 notes and 12 records.")
    _follow(page, "See what is next")
    _follow(page, "Questions")
    _take(page, "questions")


def review(page: Page) -> None:
    _follow(page, "Review")
    for done in range(len(SMOKING)):
        expect(page.locator("#queue")).to_contain_text(f"{done} done")
        expect(page.locator("#reader")).to_have_attribute("aria-busy", "false")
        record = page.locator("#record-facts").inner_text().split()[1]
        if record == PICTURED_RECORD:
            _keys(page, "q")
            _take(page, "review")
            _keys(page, "q")
        elif record in SIZES:
            size = SIZES[record]
            _keys(page, "y", *([*size, "Enter"] if size else ["v"]))
        else:
            _keys(page, "n")
        _keys(page, SMOKING[record] or "v", "Enter")
    expect(page.locator("#queue")).to_contain_text(f"{len(SMOKING)} done")
    _follow(page, "← Home")


def see_results(page: Page) -> None:
    _follow(page, "Results")
    _take(page, "results")
    _follow(page, "Study")
    page.once("dialog", lambda dialog: dialog.accept())
    with page.expect_navigation():
        page.get_by_role("button", name="Lock").click()


def export(page: Page) -> None:
    _follow(page, "Export")
    _press(page, "Export")
    link = page.get_by_role("link", name="Download wide.csv")
    expect(link).to_be_visible()
    _take(page, "export")
    with page.expect_download() as download:
        link.click()
    rows = list(csv.DictReader(download.value.path().read_text("utf-8").splitlines()))
    assert {row["record_id"]: row["smoking"] or None for row in rows} == SMOKING
    assert {row["record_id"]: row["tumor_size"] or None for row in rows if row["cancer"] == "1"} == SIZES


def _press(page: Page, button: str) -> None:
    page.get_by_role("button", name=button, exact=True).click()


def _follow(page: Page, link: str) -> None:
    page.get_by_role("link", name=link, exact=True).first.click()


def _keys(page: Page, *keys: str) -> None:
    for key in keys:
        page.wait_for_timeout(KEY_PAUSE_MS)
        page.keyboard.press(key)


def _take(page: Page, name: str, down_to: str = "") -> None:
    """The window, or the page as far as an element's end. A palette of 256 colours keeps the file small."""
    page.mouse.move(0, 0)
    page.wait_for_timeout(1500)
    picture = Image.open(BytesIO(page.screenshot(full_page=bool(down_to)))).convert("RGB")
    if down_to and (box := page.locator(down_to).bounding_box()):
        picture = picture.crop((0, 0, WIDTH, round(box["y"] + box["height"]) + 12))
    picture.quantize(256).save(DOCS / "images" / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
