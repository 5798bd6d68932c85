"""Every page by axe-core, in light and dark, and for faults of layout."""

from django.urls import get_resolver
from playwright.sync_api import expect

from tests.browser.layout import layout_faults
from tests.support.cohort import EVIDENCE, as_csv, cohort
from tests.support.forms import QUESTIONS, WITH_HEART_FAILURE
from tests.support.reader import drag, press, violations, wait_until_read

NOT_PAGES = {"healthz", "schema", "sign-out", "sso", "sso-join", "sso-return", "reset"}
LONG_WORD = "/".join(["immunohistochemistry"] * 5)


def test_no_page_has_a_violation(new_page, admin):
    project, question = admin.new_study(as_csv(cohort(24)), underline_twice=100)
    admin.wait(admin.post(f"questions/{question}/weak-labels/", source="query", pattern="ductal"))
    admin.post(f"questions/{question}/", "PATCH", text=f"Breast cancer, by {LONG_WORD}?")
    colleague = admin.invite(project, "annotator", "reviewer")
    for person in (admin, colleague):
        taken = person.post(f"questions/{question}/next/", task="underline")["assignment"]
        note = taken["chart"]["notes"][1]
        start = note["text"].index(EVIDENCE)
        place = {"note": note["id"], "start": start, "end": start + len(EVIDENCE), "quote": EVIDENCE}
        person.post(f"assignments/{taken['id']}/underlinings/", add=[place])
        person.post(f"assignments/{taken['id']}/finish/")
    admin.wait(admin.post(f"questions/{question}/models/"))
    taken = colleague.post(f"questions/{question}/next/", task="review")["assignment"]
    colleague.post(f"assignments/{taken['id']}/answer/", answer="unsure")
    form = admin.post(f"projects/{project}/forms/", title="Chart review")["id"]
    for fields in [*QUESTIONS, {"variable": "tested", "text": f"Tested by {LONG_WORD}?", "required": False}]:
        admin.post(f"forms/{form}/questions/", **fields)
    reading = colleague.post(f"forms/{form}/next/", task="review")["reading"]
    answers = {
        name: each if isinstance(each, dict) else {"value": each} for name, each in WITH_HEART_FAILURE.items()
    }
    colleague.post(f"readings/{reading['id']}/answers/", answers=answers | {"smoking": {"missing": "unsure"}})
    ids = {
        "forms": form,
        "entries": admin.get(f"forms/{form}/records/")["results"][0]["id"],
        "projects": project,
        "questions": question,
        "records": admin.get(f"questions/{question}/records/")["results"][0]["id"],
        "join": admin.post(f"projects/{project}/invitations/", roles=["reviewer"])["link"].split("/")[-2],
    }
    page, found = new_page(admin.url, admin), []

    def check():
        found.extend(violations(page) + layout_faults(page))

    for route in get_resolver().url_patterns:
        if getattr(route, "name", None) not in {None, *NOT_PAGES}:
            parts = str(route.pattern).split("/")
            response = page.goto(
                "/" + "/".join(str(ids[parts[0]]) if "<" in part else part for part in parts)
            )
            assert response.ok, page.url
            page.wait_for_load_state("networkidle")
            page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
            check()

    page.goto(admin.post(f"users/{colleague.get('me/')['id']}/reset-link/")["link"])
    check()

    page.goto(f"/questions/{question}/review/")
    wait_until_read(page)
    for keys in (["x", "+", "e", "/", *"the", "Enter", "Escape", "ArrowRight"], ["l"], ["Escape", "?"]):
        press(page, *keys)
        check()
    press(page, "Escape")
    drag(page, "biopsy")
    expect(page.locator("#popover")).to_be_visible()
    check()
    assert found == []
