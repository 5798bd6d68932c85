"""An admin sends records from a search, and follows a bar of the results to its quotes."""

from playwright.sync_api import expect

from tests.support.cohort import as_csv
from tests.support.forms import QUESTIONS, WITH_HEART_FAILURE
from tests.support.reader import violations


def test_from_a_search_to_the_results_and_their_quotes(new_page, admin):
    texts = ["LVEF is 25%."] * 60 + ["A sprained ankle."] * 5
    project = admin.post("projects/", name="Results")["id"]
    admin.wait(
        admin.import_file(project, as_csv([{"mrn": f"P{n:02}", "text": t} for n, t in enumerate(texts)]))
    )
    form = admin.post(f"projects/{project}/forms/", title="Chart review")["id"]
    for question in QUESTIONS:
        admin.post(f"forms/{form}/questions/", **question)
    page = new_page(admin.url, admin)

    # The search finds more than its first part shows.
    page.goto(f"/forms/{form}/records/")
    page.get_by_role("searchbox").fill("lvef")
    page.keyboard.press("Enter")
    expect(page.locator("#findings a")).to_have_count(50)
    expect(page.locator("#searched")).to_contain_text("60 of")
    page.get_by_role("button", name="select all").click()
    expect(page.locator("#selected")).to_have_text("60 selected")
    page.get_by_role("checkbox", name="Select P01").uncheck()
    page.get_by_label("Send to").select_option(index=1)
    page.get_by_role("button", name="Send").click()
    expect(page.locator("#sent .good")).to_contain_text("Sent 59 records to Admin")
    found = violations(page)
    page.get_by_role("checkbox", name="Select P01").first.check()
    page.get_by_role("button", name="Take back").click()
    expect(page.locator("#sent .caution")).to_contain_text("1 had not been sent")

    # "Select all" covers the filter's later pages too.
    page.get_by_role("link", name="See what is sent").click()
    page.get_by_role("button", name="Select all 59").click()
    page.get_by_role("checkbox", name="Select P02").uncheck()
    page.get_by_role("button", name="Take back").click()
    expect(page.locator("#records tbody tr")).to_have_count(1)
    expect(page.locator("#records tbody")).to_contain_text("Sent to Admin")

    reading = admin.post(f"forms/{form}/next/", task="review")["reading"]
    line = next(each for each in reading["lines"] if each["question"]["variable"] == "ef")
    place = {"note": reading["chart"]["notes"][0]["id"], "start": 0, "end": 11, "quote": "LVEF is 25%"}
    admin.post(f"assignments/{line['assignment']}/underlinings/", add=[place])
    given = {name: v if isinstance(v, dict) else {"value": v} for name, v in WITH_HEART_FAILURE.items()}
    admin.post(f"readings/{reading['id']}/answers/", answers=given)

    page.goto(f"/forms/{form}/results/")
    found += violations(page)
    page.locator("#result-ef .bars svg").first.click()
    expect(page.locator(".answers tbody")).to_have_text("P02 25% LVEF is 25%")
    assert found + violations(page) == []
