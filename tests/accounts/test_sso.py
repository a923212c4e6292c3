"""Authlib runs for real, and only the provider's HTTP answers are made up."""

import time
from urllib.parse import parse_qsl, urlsplit

import pytest
import responses
from django.contrib.auth import get_user
from django.test import Client
from joserfc import jwt
from joserfc.jwk import RSAKey

from lexweave.accounts.models import User
from lexweave.accounts.users import add_user, change_user, find_user, reset_credentials, user_for_import
from tests.services import free_port

ISSUER = "https://provider.invalid"
KEY, STRANGERS_KEY = (RSAKey.generate_key(parameters={"kid": "1"}) for _ in range(2))
VERIFIED = {"email": "Kim@example.org", "email_verified": True}
DISCOVERY = {"issuer": ISSUER} | {
    name: f"{ISSUER}/{name}" for name in ("authorization_endpoint", "token_endpoint", "jwks_uri", "userinfo_endpoint")
}


@pytest.fixture
def sign_on(db, settings):
    """Returns the name of whoever is logged in afterwards."""
    settings.OIDC = {"issuer": ISSUER, "client_id": "lexweave", "client_secret": "secret", "role": ""}

    def sign_on(subject, claims, browser=None, back_in=None, query="", key=KEY, userinfo=None):
        browser = browser or Client()
        asked = dict(parse_qsl(urlsplit(browser.get(f"/login/sso/{query}").url).query))
        assert asked["code_challenge_method"] == "S256"
        now = int(time.time())
        standard = {"iss": ISSUER, "sub": subject, "aud": "lexweave", "nonce": asked["nonce"], "iat": now}
        token = jwt.encode({"alg": "RS256", "kid": "1"}, standard | {"exp": now + 60} | claims, key)
        answer = {"access_token": "unused", "token_type": "Bearer", "id_token": token}
        provider.upsert("POST", DISCOVERY["token_endpoint"], json=answer)
        provider.upsert("GET", DISCOVERY["userinfo_endpoint"], json={"sub": subject} | (userinfo or {}))
        sign_on.response = (back_in or browser).get(asked["redirect_uri"], {"code": "1", "state": asked["state"]})
        return get_user(back_in or browser).get_username()

    with responses.RequestsMock(assert_all_requests_are_fired=False) as provider:
        provider.get(f"{ISSUER}/.well-known/openid-configuration", json=DISCOVERY)
        provider.get(DISCOVERY["jwks_uri"], json={"keys": [KEY.as_dict(private=False)]})
        yield sign_on


def test_a_verified_address_opens_its_account_and_then_only_that_subject_does(sign_on, client):
    add_user("kim@example.org", "analyst")
    assert "Use single sign-on" in client.get("/login/").text
    assert sign_on("1", VERIFIED, query="?next=/surveys/") == "kim@example.org"
    assert sign_on.response.url == "/surveys/"
    assert sign_on("1", {"email": "renamed@example.org"}, query="?next=//example.org/") == "kim@example.org"
    assert sign_on.response.url == "/"
    assert sign_on("2", VERIFIED) == ""


def test_it_opens_no_account_for_an_unverified_address_an_imported_name_or_a_deactivated_user(sign_on):
    user_for_import("kim@example.org")
    assert sign_on("1", VERIFIED) == ""
    add_user("kim@example.org", "analyst")
    assert sign_on("1", VERIFIED | {"email_verified": False}) == ""
    change_user(find_user("kim@example.org"), is_active=False)
    assert sign_on("1", VERIFIED) == ""
    assert sign_on.response.status_code == 403


ADDRESS = {"email": "kim@example.org"}


@pytest.mark.parametrize(
    ("claims", "userinfo"),
    [
        pytest.param(ADDRESS, VERIFIED, id="Okta"),
        pytest.param({}, VERIFIED, id="an ID token without the address"),
        pytest.param({}, ADDRESS | {"email_verified": "true"}, id="a truth value as text"),
        pytest.param(ADDRESS | {"xms_edov": True}, ADDRESS, id="Entra"),
    ],
)
def test_providers_vouch_for_an_address_in_several_ways(sign_on, claims, userinfo):
    add_user("kim@example.org", "analyst")
    assert sign_on("1", claims, userinfo=userinfo) == "kim@example.org"


@pytest.mark.parametrize(
    ("claims", "userinfo"),
    [
        pytest.param(ADDRESS, VERIFIED | {"sub": "2"}, id="UserInfo of another subject"),
        pytest.param(ADDRESS, VERIFIED | {"email": "other@example.org"}, id="another address is the verified one"),
        pytest.param(ADDRESS, {"email_verified": True}, id="verified without an address"),
        pytest.param(ADDRESS, ADDRESS | {"email_verified": "false"}, id="false as text"),
        pytest.param(ADDRESS | {"email_verified": False, "xms_edov": True}, VERIFIED, id="the ID token says no"),
        pytest.param(ADDRESS | {"preferred_username": "kim@example.org"}, ADDRESS, id="Entra without its claim"),
        pytest.param(ADDRESS | {"xms_edov": False}, ADDRESS, id="Entra with an unverified domain"),
        pytest.param(VERIFIED | {"email": "\N{KELVIN SIGN}im@example.org"}, {}, id="an address that looks alike"),
        pytest.param(VERIFIED | {"email": "ada"}, {}, id="a name that is no address"),
    ],
)
def test_nothing_less_opens_an_account(sign_on, admin, claims, userinfo):
    add_user("kim@example.org", "analyst")
    assert (sign_on("1", claims, userinfo=userinfo), sign_on.response.status_code) == ("", 403)


def test_newcomers_get_an_account_only_if_a_role_is_set_for_them(sign_on, settings):
    assert sign_on("1", VERIFIED) == ""
    settings.OIDC["role"] = "annotator"
    assert sign_on("1", VERIFIED) == "Kim@example.org"
    assert User.objects.get().role == "annotator"


def test_anyone_can_connect_it_to_their_account_until_a_reset(sign_on, analyst, admin):
    sign_on("7", {}, analyst)
    assert sign_on("7", {}) == "ana"
    sign_on("7", {}, admin)
    assert sign_on.response.status_code == 409
    reset_credentials(analyst.user)
    assert sign_on("7", {}) == ""


def test_a_token_that_is_forged_or_meant_for_someone_else_is_refused(sign_on):
    add_user("kim@example.org", "analyst")
    assert sign_on("1", VERIFIED, back_in=Client()) == ""
    assert sign_on("1", VERIFIED, key=STRANGERS_KEY) == ""
    for wrong in ({"aud": "another site"}, {"nonce": "replayed"}, {"iss": "https://other.invalid"}, {"exp": 1}):
        assert (sign_on("1", VERIFIED | wrong), sign_on.response.status_code) == ("", 403)


def test_it_is_off_by_default_and_says_when_the_provider_is_away(db, client, settings):
    assert client.get("/login/sso/").status_code == 404
    settings.OIDC = settings.OIDC | {"issuer": f"http://127.0.0.1:{free_port()}"}
    assert client.get("/login/sso/").status_code == 503
