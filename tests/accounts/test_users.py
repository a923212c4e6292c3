from lexweave.accounts.models import Token, User
from lexweave.accounts.users import ensure_admin, user_for_import


def logs_in(client, name, password):
    return client.post("/login/", {"username": name, "password": password}).status_code == 302


def test_a_new_user_can_log_in_and_call_the_api(cli, client):
    (row,) = cli("user", "add", "Zoë", "--role", "analyst")
    assert client.get("/api/v1/me/", headers={"Authorization": f"Token {row['token']}"}).json()["role"] == "analyst"
    assert logs_in(client, "zoë", row["password"])
    assert row["token"] not in Token.objects.get().digest


def test_a_name_is_taken_in_any_letter_case(cli, annotator):
    assert "exists already" in cli("user", "add", "ANN", "--role", "admin", fails=True)
    assert User.objects.get().role == "annotator"


def test_a_name_on_imported_work_can_become_an_account(cli, client):
    imported = user_for_import("kim")
    assert not imported.has_usable_password()
    (row,) = cli("user", "add", "kim", "--role", "annotator")
    assert logs_in(client, "kim", row["password"])
    assert User.objects.get() == imported


def test_a_reset_ends_the_old_token_and_login(admin, analyst):
    assert "password" in admin.api("post", f"users/{analyst.user.pk}/reset/").json()
    assert analyst.api("get", "me/").status_code == 401
    assert analyst.get("/").status_code == 302


def test_a_deactivated_user_is_shut_out(admin, analyst):
    admin.post(f"/users/{analyst.user.pk}/", {"role": "analyst"})
    assert analyst.api("get", "me/").status_code == 401
    assert analyst.get("/").status_code == 302


def test_the_last_admin_cannot_step_down(admin):
    assert admin.api("patch", f"users/{admin.user.pk}/", {"role": "analyst"}).status_code == 409
    assert User.objects.get().is_admin


def test_the_first_admin_is_made_once_and_takes_no_ones_name(db):
    user_for_import("admin")
    assert ensure_admin()["user"] == "admin-2"
    assert ensure_admin() is None


def test_changing_a_password_keeps_the_login(client, db):
    password = ensure_admin()["password"]
    logs_in(client, "admin", password)
    client.post("/account/", {"old_password": password, "new_password1": "a long one", "new_password2": "a long one"})
    assert client.get("/").status_code == 200
    assert User.objects.get().check_password("a long one")


def test_a_script_that_is_sent_to_the_login_gets_no_cookie_that_would_outdate_another_tabs_form(db, client):
    response = client.get("/codes/", headers={"X-Lexweave-Script": "1"}, follow=True)
    assert response.redirect_chain == [("/login/?next=/codes/", 302)]
    assert not client.cookies
    assert "lexweave_csrf" in client.get("/login/").cookies
