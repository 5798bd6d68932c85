"""From a fresh install to an export, by mouse and keyboard alone."""

import csv
import json

from playwright.sync_api import expect

from tests.support.cohort import EVIDENCE, as_csv, cohort, is_positive
from tests.support.install import PASSWORD
from tests.support.reader import drag, expect_saved, painted, wait_until_read


def join(page, link, name):
    page.goto(link)
    page.get_by_label("Your name").fill(name.title())
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    press(page, "Create account")
    return page


def press(page, name):
    page.get_by_role("button", name=name).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def invite(admin, role):
    follow(admin, "Members")
    admin.locator("form.card").get_by_label(role).check()
    press(admin, "Make an invitation link")
    expect(admin.get_by_label("Invitation link")).to_be_visible()
    return admin.get_by_label("Invitation link").input_value()


def download(admin, what):
    admin.get_by_label(what).check()
    press(admin, "Export")
    with admin.expect_download() as started:
        admin.locator(".notice.good").get_by_role("link", name="Download").click(timeout=60_000)
    return started.value.path().read_text("utf-8-sig").splitlines()


def test_the_six_steps(new_page, install):
    install.serve()
    admin = join(new_page(install.url), install.admin_link(), "ada")

    # 1. A project, a question, members and notes.
    admin.get_by_label("Name").fill("Breast cohort")
    press(admin, "Create project")
    follow(admin, "Ask a question")
    admin.locator("[name=text]").fill("Ever had breast cancer?")
    admin.locator("[name=guideline]").fill("A relative's cancer does <b>not</b> count.")
    press(admin, "Create question")
    follow(admin, "Import notes")
    admin.locator("#file").set_input_files(
        {"name": "notes.csv", "mimeType": "text/csv", "buffer": as_csv(cohort())}
    )
    expect(admin.locator("[data-field=patient]")).to_have_value("patient_id")
    admin.get_by_role("button", name="Import", exact=True).click()
    expect(admin.get_by_role("status").first).to_contain_text(
        "Added 72 notes and 24 records.", timeout=60_000
    )
    doctor = join(new_page(install.url), invite(admin, "Annotator"), "dana")
    reviewer = join(new_page(install.url), invite(admin, "Reviewer"), "ravi")

    # 2. Weak labels from a query, previewed first.
    follow(admin, "Weak labels")
    admin.get_by_role("textbox", name="Query").fill("zebra")
    press(admin, "Preview")
    expect(admin.locator("#estimate .caution")).to_contain_text("Training needs both")
    admin.get_by_role("textbox", name="Query").fill("carcinom* OR DCIS")
    expect(admin.locator("#save")).to_be_disabled()
    press(admin, "Preview")
    expect(admin.locator("#estimate .good")).to_contain_text("8 of 24 records would be positive.")
    expect(admin.locator("#estimate")).to_contain_text("Her mother had carcinoma")
    press(admin, "Label all 24 records")
    expect(admin.locator("main")).to_contain_text("8 likely positive, 16 likely negative.")

    # 3. A doctor underlines likely positives.
    follow(doctor, "Underline records")
    for done in range(1, 4):
        assert is_positive(wait_until_read(doctor))
        drag(doctor, EVIDENCE)
        expect_saved(doctor)
        press(doctor, "Done with this record")
        expect(doctor.locator("#queue")).to_contain_text(f"{done} done")

    # 4. The worker trains.
    follow(admin, "Model")
    press(admin, "Train")
    expect(admin.locator("main")).to_contain_text("Version 1 is active.", timeout=180_000)
    expect(admin.locator("#version")).to_contain_text("of 3 underlined records")

    # 5. A reviewer reads the highlights, and the answers feed the next version.
    follow(reviewer, "Review records")
    expect(reviewer.locator(".guideline")).to_contain_text("does <b>not</b> count")
    answers = {}
    for done, key in enumerate("yyu", 1):
        answers[wait_until_read(reviewer)] = key
        assert "ductal carcinoma" in painted(reviewer, "passage")
        expect(reviewer.locator(".fold").first).to_be_visible()
        reviewer.keyboard.press(key)
        expect(reviewer.locator("#queue")).to_have_text(f"{done} done, {24 - done} left")
    admin.reload()
    expect(admin.locator("main")).to_contain_text("3 records answered")
    press(admin, "Train")
    expect(admin.locator("#versions tr:has(.tag.good) th")).to_have_text("Version 2", timeout=60_000)
    press(admin, "Make active")
    expect(admin.locator("main")).to_contain_text("Version 1 is active.", timeout=60_000)

    # 6. Exports.
    follow(admin, "Export")
    labels = {row["record_id"]: row["label"] for row in csv.DictReader(download(admin, "Labels, as CSV"))}
    assert {key for key in labels if labels[key] == "yes"} == {key for key in answers if answers[key] == "y"}
    work = [json.loads(line)["questions"][0] for line in download(admin, "Everything")]
    assert [(u["author"], u["quote"]) for w in work for u in w["underlinings"]] == [("dana", EVIDENCE)] * 3
    assert sum(bool(w["highlights"]) for w in work) >= 8
    assert "carcinoma" not in install.log.read_text()
