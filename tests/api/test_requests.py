"""What holds on every route: the schema, and clear errors for bad requests."""

import io

import pytest
from django.core.management import call_command
from django.db import OperationalError, connection


def test_the_schema_is_valid_and_public(db, client):
    call_command("spectacular", validate=True, fail_on_warn=True, stdout=io.StringIO())
    schema = client.get("/api/schema/", headers={"Accept": "application/json"}).json()
    assert schema["components"]["securitySchemes"]["token"] == {"type": "http", "scheme": "bearer"}
    assert all(operation["description"] for path in schema["paths"].values() for operation in path.values())


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", check=True, dry_run=True, stdout=io.StringIO())


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("{", "JSON parse error"),
        ("[]", "Expected a dictionary"),
        ("[" * 100_000, "nested too deeply"),
        ('{"name": "a\\u0000b"}', "Name: Null characters"),
        ('{"name": "\\ud800"}', "Name: Surrogate characters"),
        ('{"name": "Study"}', "already a project"),
        (" " * 20_000_001, "over 20,000,000 bytes"),
    ],
    ids=range(7),
)
def test_a_bad_request_gets_a_plain_reason(empty, body, message):
    response = empty.admin.client.post("/api/v1/projects/", body, content_type="application/json")
    assert response.status_code == 400
    assert message in response.json()["detail"]


def test_a_mistyped_field_or_route_is_refused(study):
    assignment = study.take(study.admin)
    path = f"assignments/{assignment['id']}/answer"
    assert "no field 'coment'" in study.admin.refused(f"{path}/", answer="yes", coment="Lost?")
    assert "not a valid choice" in study.admin.refused(f"{path}/", answer="\ud800")
    assert "all four digits" in study.admin.refused(f"{path}/", answer="yes", event_date="0016-03-02")
    assert "ends with a slash" in study.admin.post(path, 404, answer="yes")["detail"]
    assert study.admin.get(f"{study.path}progress/")["final"] == 0


@pytest.mark.parametrize("path", ["/api/v1/me/", "/"])
@pytest.mark.parametrize(
    ("error", "status", "message"),
    [(OperationalError, 503, "cannot use its database"), (RuntimeError, 500, "log says where")],
)
def test_a_failure_of_the_server_is_named_without_its_text(empty, path, error, status, message):
    def fail(*_):
        raise error("A NOTE")

    empty.admin.client.raise_request_exception = False
    with connection.execute_wrapper(fail):
        response = empty.admin.client.get(path)
    assert (response.status_code, "json" in response["Content-Type"]) == (status, "api" in path)
    assert message in response.text
    assert "A NOTE" not in response.text
