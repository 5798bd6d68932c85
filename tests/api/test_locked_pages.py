"""A locked form's pages offer nothing that the lock would refuse."""

import re

import pytest
from django.urls import get_resolver

from annotator.formats.code_lists import read_code_list
from tests.support.cohort import CODE_LIST, coded_reports, cohort

READING_SCREENS = ("underline/", "review/", "adjudicate/", "preview/")
BUTTON = re.compile(r"<button([^>]*)>\s*([^<]*?)\s*<")
DISABLED_FIELDS = re.compile(r"<fieldset disabled>.*?</form>", re.DOTALL)
HARMLESS = {"Sign out", "Search", "Preview", "Print", "Import"}
# These appear only once a question has been moved, by the arrows that the lock takes away.
AFTER_A_MOVE = {"Save the order", "Put it back"}


def buttons(study):
    """The shown buttons of the import page, and of every page of the form and of its question."""
    ids = {"forms": study.question.form_id, "questions": study.question.pk}
    paths = [f"projects/{study.project.pk}/import/"]
    for route in (str(each.pattern) for each in get_resolver().url_patterns):
        if (pk := ids.get(route.split("/")[0])) and not route.endswith(READING_SCREENS):
            paths.append(route.replace("<int:pk>", str(pk)))
    pages = "".join(study.admin.client.get(f"/{path}", follow=True).text for path in paths)
    found = BUTTON.findall(DISABLED_FIELDS.sub("", pages))
    return {name for attributes, name in found if "hidden" not in attributes}


@pytest.mark.parametrize(("coded", "method"), [(False, "regression"), (True, "naive-bayes")])
def test_the_lock_takes_away_every_button_that_changes_the_form(empty, coded, method):
    if coded:
        empty.question.delete()
        empty.ask("Codes?", code_system="own", own_codes=read_code_list(CODE_LIST))
        empty.add(coded_reports())
    else:
        empty.add(cohort())
        empty.label()
    for _ in range(2):
        empty.train(method=method)
    assert buttons(empty) >= {"Train", "Train all", "Make active", "Undo"}
    empty.admin.post(f"{empty.path}lock/")
    assert buttons(empty) - HARMLESS - AFTER_A_MOVE == set()
    importing = empty.admin.client.get(f"/projects/{empty.project.pk}/import/").text
    assert re.search(rf'<option\s+value="{empty.question.pk}"\s+disabled', importing)
