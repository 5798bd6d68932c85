"""Faults of layout that any page can have."""

from playwright.sync_api import Page

TABLET = {"width": 768, "height": 1024}

SCROLLS_SIDEWAYS = """[...document.querySelectorAll("html, main")]
  .filter((each) => each.scrollWidth > each.clientWidth)
  .map((each) => `${each.localName} is ${each.scrollWidth} px wide in a window of ${innerWidth}`)"""
MACHINE_FONTS = """[...document.querySelectorAll("body *")]
  .filter((each) => !getComputedStyle(each).fontFamily.startsWith('"Source '))
  .map((each) => `${each.localName} has a font of the machine's`)"""
SPACE_BEFORE_PUNCTUATION = r"document.body.innerText.match(/.{0,20}\S [.,;:)](?=\s|$)/g) ?? []"


def layout_faults(page: Page) -> list[tuple[str, str]]:
    checks = (SCROLLS_SIDEWAYS, MACHINE_FONTS, SPACE_BEFORE_PUNCTUATION)
    faults = [fault for check in checks for fault in page.evaluate(check)]
    size = page.viewport_size
    page.set_viewport_size(TABLET)
    faults += page.evaluate(SCROLLS_SIDEWAYS)
    page.set_viewport_size(size)
    return [(page.url, fault) for fault in faults]
