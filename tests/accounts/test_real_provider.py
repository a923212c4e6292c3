"""Single sign-on against oidc-provider. Like Okta, it gives an address's verification only from UserInfo."""

import shutil
import subprocess
from pathlib import Path

import httpx
import pytest
from django.contrib.auth import get_user
from django.test import Client

from lexweave.accounts.users import add_user, change_user, find_user

FOLDER = Path(__file__).with_name("provider")
FINISH = "http://127.0.0.1/login/sso/finish/"

pytestmark = pytest.mark.either_stack


@pytest.fixture(scope="module")
def issuer():
    if not (shutil.which("node") and (FOLDER / "node_modules").exists()):
        pytest.skip("no OpenID provider: run `npm ci` in tests/accounts/provider")
    with subprocess.Popen(["node", FOLDER / "serve.js", FINISH], stdout=subprocess.PIPE, text=True) as provider:
        yield next(line.strip() for line in provider.stdout if line.startswith("http://"))
        provider.terminate()


@pytest.fixture
def sign_on(db, settings, issuer):
    """Goes through the provider's pages, and returns the name of whoever is logged in afterwards."""
    settings.OIDC = {"issuer": issuer, "client_id": "lexweave", "client_secret": "secret", "role": ""}

    def sign_on(name, browser=None):
        browser = browser or Client()
        url = browser.get("/login/sso/", headers={"Host": "127.0.0.1"}).url
        forms = [{"prompt": "login", "login": name, "password": "any"}, {"prompt": "consent"}]
        with httpx.Client(base_url=issuer, trust_env=False, timeout=60) as at_provider:
            while not url.startswith(FINISH):
                response = at_provider.get(url)
                if not response.is_redirect:
                    response = at_provider.post(url, data=forms.pop(0))
                url = response.headers["Location"]
        sign_on.response = browser.get(url, headers={"Host": "127.0.0.1"})
        return get_user(browser).get_username()

    return sign_on


def test_only_a_verified_address_opens_its_account(sign_on):
    add_user("kim@example.org", "analyst")
    assert sign_on("unverified stranger") == ""
    assert "did not confirm your e-mail address" in sign_on.response.text
    assert sign_on("kim") == "kim@example.org"
    assert sign_on("the next holder of the address") == ""


def test_a_connected_sign_on_works_while_its_account_is_active(sign_on, analyst):
    sign_on("unverified ana", analyst)
    assert sign_on("unverified ana") == "ana"
    change_user(find_user("ana"), is_active=False)
    assert sign_on("unverified ana") == ""
    change_user(find_user("ana"), is_active=True)
    assert sign_on("unverified ana") == "ana"
