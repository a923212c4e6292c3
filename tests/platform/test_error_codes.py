import pytest

from lexweave.pages.error_codes import error_body


@pytest.mark.parametrize(
    ("method", "path", "status", "code"),
    [
        ("get", "projects/999/", 404, "not_found"),
        ("get", "no-such-route/", 404, "not_found"),
        ("get", "users/", 403, "forbidden"),
        ("post", "find/", 400, "invalid_input"),
    ],
)
def test_a_refusal_has_a_code_beside_its_text(analyst, method, path, status, code):
    response = analyst.api(method, path)
    assert (response.status_code, response.json()["code"]) == (status, code)
    assert response.json()["detail"]


def test_a_request_without_a_token_is_not_authenticated(client, db):
    assert client.get("/api/v1/me/").json()["code"] == "not_authenticated"


def test_messages_on_fields_stay_where_programs_read_them():
    errors = {"code": ["Too long."], "tags": {0: ["Blank."]}}
    assert error_body(errors, 400) == {"detail": "code: Too long. tags: Blank.", **errors}
