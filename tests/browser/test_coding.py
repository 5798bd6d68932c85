"""Coding a report by keyboard."""

from playwright.sync_api import expect

from tests.support.cohort import CODE_LIST, FINDINGS, coded_reports
from tests.support.reader import painted, press, violations, wait_until_read


def test_a_report_is_coded_by_keyboard_alone(new_page, admin):
    project, question = admin.new_study(coded_reports(), code_system="own", own_codes=CODE_LIST)
    admin.wait(admin.post(f"questions/{question}/models/"))
    page = new_page(admin.url, admin)
    page.goto(f"/questions/{question}/model/")
    assert violations(page) == []
    page.goto(f"/questions/{question}/review/")
    record = wait_until_read(page)
    code = list(FINDINGS)[int(record) % 3]
    expect(page.locator("#codes [aria-current] b")).to_have_text(code)
    assert painted(page, "passage").split()[-1] == FINDINGS[code].split()[-1]

    press(page, "d")
    expect(page.locator("#alert")).to_contain_text("Accept a code")
    press(page, "e", "y", "i", *"cough")
    expect(page.get_by_role("option").first).to_contain_text("R05.9")
    assert violations(page) == []
    press(page, "Enter")
    expect(page.locator("#codes [aria-current] b")).to_have_text("R05.9")
    assert painted(page, "underlining") == ""
    press(page, "ArrowRight", "s")
    expect(page.locator("#save-state")).to_have_text("Saved as a draft")

    page.reload()
    wait_until_read(page)
    expect(page.locator("#codes .accept[aria-pressed=true]")).to_have_count(2)
    assert violations(page) == []
    press(page, "d")
    expect(page.locator("#queue")).to_contain_text("1 done")
    second = wait_until_read(page)
    expect(page.locator("#codes [aria-pressed=true]")).to_have_count(0)
    press(page, "n", "0")
    expect(page.locator("#queue")).to_contain_text("2 done")

    work = {key: line["questions"][0] for key, line in admin.export(project).items()}
    assert work[record]["codes"] == [code, "R05.9"]
    quotes = {each["code"]: each["quote"] for each in work[record]["underlinings"]}
    assert quotes[code] in FINDINGS[code]
    assert quotes["R05.9"].startswith("HISTORY")
    assert (work[second]["label"], len(work[second]["reviews"][0]["rejected_codes"])) == (False, 1)
