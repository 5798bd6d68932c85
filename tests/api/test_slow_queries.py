"""However slow a query is, a request ends in time and says how far it got."""

import pytest
from django.db import connection

from annotator.queries import search, weak_labels


def search_from(study, text, start=0):
    return study.admin.post(f"{study.path}records/search/", text=text, within="notes", start=start)


def bounds(answer):
    return answer["at_least"], answer["at_most"]


def test_a_search_that_runs_out_of_time_goes_on_where_it_stopped(study, monkeypatch):
    whole = search_from(study, "duct*")
    monkeypatch.setattr(search, "MOST_SECONDS", 0)
    monkeypatch.setattr(search, "INDEX_SECONDS", 0)
    parts = [search_from(study, "duct*", start) for start in range(whole["records"])]
    assert [each["searched"] for each in parts] == list(range(1, 25))
    assert [found for each in parts for found in each["found"]] == whole["found"] != []


def test_a_search_counts_beyond_its_list_or_says_what_it_left_unread(study, monkeypatch):
    monkeypatch.setattr(search, "MOST_FOUND", 2)
    assert bounds(search_from(study, "carcinoma[NOT family]")) == (8, 8)
    monkeypatch.setattr(search, "MOST_SECONDS", 0)
    assert bounds(search_from(study, "carcinoma[NOT family]")) == (1, 16)
    assert bounds(search_from(study, "carcinoma")) == (16, 16)
    assert bounds(search_from(study, "carcinoma", start=12)) == (8, 8)


def test_a_preview_that_runs_out_of_time_says_what_is_exact(study, monkeypatch):
    def preview(pattern):
        return study.admin.post(f"{study.path}weak-labels/preview/", source="query", pattern=pattern)

    monkeypatch.setattr(weak_labels, "MOST_SECONDS", 0)
    exact = preview("duct*")
    assert (exact["sampled"], exact["positives"], exact["expected_positives"]) == (24, 8, 8)
    assert bounds(exact) == (8, 8)
    # The index settles the 8 with "ductal" and the 8 without "carcinoma", and one more is read.
    partly = preview("ductal OR carcinoma[family]")
    assert (bounds(partly), partly["expected_positives"]) == ((9, 16), 16)
    assert partly["positives"] <= partly["sampled"] < 24


@pytest.mark.services
@pytest.mark.skipif(connection.vendor != "postgresql", reason="needs DATABASE_URL")
def test_postgresql_does_not_compile_queries(db):
    with connection.cursor() as cursor:
        cursor.execute("SHOW jit")
        assert cursor.fetchone() == ("off",)
