"""Access that has ended stays ended, whatever a stale page, a slow request or a backup holds."""

import pytest
from django.contrib.auth import HASH_SESSION_KEY
from django.contrib.auth.base_user import AbstractBaseUser
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from lexweave.accounts import users
from lexweave.accounts.models import User
from lexweave.errors import Conflict
from tests.conftest import Person


def ways_in(person):
    return {"login": person.get("/").status_code == 200, "token": person.api("get", "me/").status_code == 200}


SHUT_OUT = {"login": False, "token": False}


def test_reactivating_revives_neither_login_nor_token_and_the_password_works(admin, client):
    password = users.reset_credentials((kim := Person("kim", "analyst")).user)["password"]
    kim.token = users.renew_token(kim.user)
    kim.force_login(kim.user)
    assert all(ways_in(kim).values())
    admin.post(f"/users/{kim.user.pk}/", {"role": "analyst", "is_active": "false"})
    page = admin.post(f"/users/{kim.user.pk}/", {"role": "analyst", "is_active": "true"}, follow=True)
    assert "They must log in anew" in page.text
    assert ways_in(kim) == SHUT_OUT
    client.post("/login/", {"username": "kim", "password": password})
    assert client.get("/").status_code == 200
    for is_active in (False, True):
        users.change_user(kim.user, is_active=is_active)
    assert client.get("/").status_code == 302


def test_a_new_role_counts_at_once_for_the_login_and_the_token(admin, analyst):
    users.change_user(analyst.user, "admin")
    users.change_user(admin.user, "annotator")
    assert all(ways_in(admin).values())
    assert (admin.get("/users/").status_code, admin.api("get", "users/").status_code) == (403, 403)


def test_a_stale_tab_does_not_reactivate(admin, analyst):
    seen = dict(admin.get("/users/").context["people"])[analyst.user]
    url = f"/users/{analyst.user.pk}/"
    assert admin.post(url, {"role": "analyst", "is_active": "false", "seen": seen}).status_code == 302
    refused = admin.post(url, {"role": "annotator", "is_active": "true", "seen": seen})
    assert (refused.status_code, "It now has Active: no." in refused.text) == (409, True)
    assert admin.api("patch", url[1:], {"is_active": True, "revision": seen}).status_code == 409
    assert User.objects.filter(key="ana", role="analyst", is_active=False).exists()
    current = admin.api("get", "users/").json()["results"][1]["revision"]
    assert admin.api("patch", url[1:], {"is_active": True, "revision": current}).json()["is_active"]


def test_a_stale_tab_does_not_replace_credentials_that_it_never_saw(admin, analyst):
    seen = analyst.user.credentials_stamp()
    assert all(seen in page.text for page in (admin.get("/users/"), analyst.get("/account/")))
    analyst.token = analyst.post("/account/token/", {"seen": seen}).context["credentials"]["token"]
    reset = f"users/{analyst.user.pk}/reset/"
    for refused in (
        analyst.post("/account/token/", {"seen": seen}),
        analyst.post("/account/token/revoke/", {"seen": seen}),
        admin.post(f"/{reset}", {"seen": seen}),
        admin.api("post", reset, {"credentials_revision": seen}),
    ):
        assert (refused.status_code, "was changed since" in refused.text) == (409, True)
    assert all(ways_in(analyst).values())


def test_an_admin_who_resets_their_account_sees_the_password_even_if_the_first_response_is_lost(admin):
    url, cookie = f"/users/{admin.user.pk}/reset/", admin.session.session_key
    first = admin.post(url, {"once": "key"})
    admin.cookies["lexweave_session"] = cookie
    assert admin.post(url, {"once": "key"}).text == first.text
    assert ways_in(admin) == {"login": True, "token": False}


@pytest.mark.parametrize("late", [users.renew_token, lambda user: users.change_password(user, "chosen too late")])
@pytest.mark.parametrize("end", [users.reset_credentials, lambda user: users.change_user(user, is_active=False)])
def test_a_request_that_was_under_way_makes_no_new_way_in(analyst, end, late):
    end(users.find_user("ana"))
    before = users.find_user("ana").credentials_stamp()
    with pytest.raises(Conflict, match="login has just ended"):
        late(analyst.user)
    assert users.find_user("ana").credentials_stamp() == before


@pytest.mark.parametrize("late", [users.reset_credentials, lambda user: users.change_user(user, "annotator")])
def test_an_admins_request_that_was_under_way_does_not_reactivate(analyst, late):
    users.change_user(users.find_user("ana"), is_active=False)
    late(analyst.user)
    assert not users.find_user("ana").is_active


def test_the_upgrade_shuts_out_the_deactivated_and_logs_nobody_else_out(transactional_db):
    stays, left = Person("ana", "analyst"), Person("kim", "analyst")
    assert stays.session[HASH_SESSION_KEY] == AbstractBaseUser.get_session_auth_hash(stays.user)
    released = MigrationExecutor(connection).migrate([("accounts", "0002_identities")]).apps
    released.get_model("accounts", "User").objects.filter(key="kim").update(is_active=False)
    upgrade = MigrationExecutor(connection)
    upgrade.migrate(upgrade.loader.graph.leaf_nodes())
    users.change_user(left.user, is_active=True)
    assert ways_in(left) == SHUT_OUT
    assert all(ways_in(stays).values())
