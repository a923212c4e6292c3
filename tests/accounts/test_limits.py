from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.test import Client
from django.utils import timezone

from lexweave.accounts.users import add_user, find_user, reset_credentials


@pytest.fixture
def password(db):
    return add_user("kim", "analyst")["password"]


def log_in(name, password, **options):
    return Client(**options).post("/login/", {"username": name, "password": password})


def guess(times, **options):
    return [log_in(("kim", "KIM ")[attempt % 2], "a wrong guess", **options).status_code for attempt in range(times)]


def test_five_wrong_passwords_lock_that_name_at_that_address_for_a_while(password):
    assert guess(5) == [200, 200, 200, 200, 429]
    refused = log_in("kim", password, headers={"X-Forwarded-For": "192.0.2.9"})
    assert (refused.status_code, "Wait 15 minutes" in refused.text) == (429, True)
    assert log_in("kim", password, REMOTE_ADDR="192.0.2.1").status_code == 302
    assert "guess" not in str(AccessAttempt.objects.values())
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=16))
    assert log_in("kim", password).status_code == 302


def test_a_reset_ends_the_lock_out(password):
    guess(5)
    assert log_in("kim", reset_credentials(find_user("kim"))["password"]).status_code == 302


def test_behind_a_proxy_the_address_is_the_one_that_it_adds(password, settings):
    settings.REST_FRAMEWORK = {**settings.REST_FRAMEWORK, "NUM_PROXIES": 1}
    guess(5, headers={"X-Forwarded-For": "192.0.2.1"})
    assert log_in("kim", password, headers={"X-Forwarded-For": "192.0.2.2, 192.0.2.1"}).status_code == 429
    assert log_in("kim", password, headers={"X-Forwarded-For": "192.0.2.2"}).status_code == 302


@pytest.mark.parametrize("name", ["k\0m", "k" * 5000])
def test_an_impossible_name_is_only_a_failed_login(db, name):
    assert log_in(name, "a wrong guess").status_code == 200


def test_pages_and_the_api_share_one_rate_for_each_user(analyst, admin, settings):
    settings.REQUESTS_PER_MINUTE = 2
    assert [analyst.get("/").status_code, analyst.api("get", "me/").status_code] == [200, 200]
    refused = analyst.api("get", "me/")
    assert (analyst.get("/").status_code, refused.status_code, "Retry-After" in refused) == (429, 429, True)
    assert [admin.get("/").status_code, analyst.get("/healthz").status_code] == [200, 200]


@pytest.mark.parametrize("way", ["page", "api", "command"])
def test_a_revoked_token_stops_working_and_the_login_goes_on(analyst, cli, way):
    {
        "page": lambda: analyst.post("/account/token/revoke/"),
        "api": lambda: analyst.api("delete", "me/token/"),
        "command": lambda: cli("user", "revoke", "ana"),
    }[way]()
    assert analyst.api("get", "me/").status_code == 401
    assert "You have none" in analyst.get("/account/").text
