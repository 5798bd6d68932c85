"""The manual's links lead somewhere, and so do the code's references to it."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
SOURCES = ("annotator", "benchmarks", "frontend", "modeling", "templates", "tests")


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def anchors(page):
    """As GitHub makes them of the headings."""
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    return [link for link in re.findall(r"\]\(([^)\s]+)\)", prose(page)) if "://" not in link]


def leads_somewhere(link, folder, own_page=None):
    path, _, anchor = link.partition("#")
    target = folder / path if path else own_page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_and_anchors_exist(page):
    assert [link for link in links(page) if not leads_somewhere(link, page.parent, page)] == []


def test_the_codes_references_exist():
    files = [
        path
        for name in SOURCES
        for path in (ROOT / name).rglob("*")
        if path.suffix in (".py", ".js", ".html")
    ]
    files += [ROOT / name for name in ("Dockerfile", "docker-compose.yml", "pyproject.toml", "run")]
    references = {
        (str(file.relative_to(ROOT)), reference)
        for file in files
        for reference in re.findall(r"docs/[\w/-]+\.md(?:#[\w-]+)?", file.read_text("utf-8"))
    }
    assert references
    assert [each for each in sorted(references) if not leads_somewhere(each[1], ROOT)] == []


def test_the_readme_lists_every_page():
    listed = {ROOT / link.partition("#")[0] for link in links(PAGES[0])}
    assert [page.name for page in PAGES[1:] if page not in listed] == []


def test_every_picture_is_shown():
    shown = {(page.parent / link).resolve() for page in PAGES for link in links(page)}
    assert [path.name for path in ROOT.glob("docs/images/*") if path.resolve() not in shown] == []
