"""Single sign-on by OpenID Connect. Authlib speaks the protocol; this decides whose account an identity opens."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext
from django.views.decorators.http import require_GET

from lexweave.accounts.models import Identity, Role, User
from lexweave.accounts.users import add_user, find_user, require_login_valid
from lexweave.errors import Conflict, Unavailable
from lexweave.pages.locks import Lock, lock

TIMEOUT_SECONDS = 10
# Microsoft Entra lacks the standard one. Its own says that the owner of the address's domain is verified.
VERIFICATION_CLAIMS = ("email_verified", "xms_edov")


@login_not_required
@require_GET
def start(request: HttpRequest) -> HttpResponse:
    with _provider() as provider:
        request.session["after_sso"] = request.GET.get("next", "")
        return provider.authorize_redirect(request, request.build_absolute_uri(reverse("finish-sso")))


@login_not_required
@require_GET
def finish(request: HttpRequest) -> HttpResponse:
    with _provider() as provider:
        token = provider.authorize_access_token(request)
        if (claims := token.get("userinfo")) is None:
            raise PermissionDenied(gettext("The provider sent no ID token."))
        if isinstance(request.user, User):
            with transaction.atomic():
                require_login_valid(request.user)
                connect(request.user, claims)
            messages.success(request, gettext("You can now log in by single sign-on."))
            return redirect("account")
        address = None if _known_user(claims) else _verified_address(provider, token)
    target = request.session.pop("after_sso", "")
    login(request, account_of(claims, address), "django.contrib.auth.backends.ModelBackend")
    is_ours = target.startswith("/") and url_has_allowed_host_and_scheme(target, None)
    return redirect(target if is_ours else "home")


def connect(user: User, claims: Mapping[str, Any]) -> None:
    identity = Identity.objects.get_or_create(issuer=claims["iss"], subject=claims["sub"], defaults={"user": user})[0]
    if identity.user != user:
        raise Conflict(gettext("This sign-on belongs to another account."))


@transaction.atomic
def account_of(claims: Mapping[str, Any], verified_address: str | None) -> User:
    lock(Lock.ACCOUNTS)
    user = _known_user(claims)
    if user is None:
        if verified_address is None:
            raise PermissionDenied(
                gettext(
                    "The provider did not confirm your e-mail address. Log in with your password and connect the "
                    "sign-on on your account's page, or ask an admin."
                )
            )
        user = _by_address(verified_address, claims["iss"])
    if user is None or not user.is_active:
        raise PermissionDenied(
            gettext(
                "No active account belongs to this sign-on. Log in with your password and connect it on your "
                "account's page, or ask an admin."
            )
        )
    connect(user, claims)
    return user


def _known_user(claims: Mapping[str, Any]) -> User | None:
    return User.objects.filter(identities__issuer=claims["iss"], identities__subject=claims["sub"]).first()


def _verified_address(provider: Any, token: Mapping[str, Any]) -> str | None:
    """At many providers anyone can claim any address, so only a verified one counts.

    The address and the word on it come from one answer, never one from each.
    """
    claims = token["userinfo"]
    if _verification_in(claims) is None and "userinfo_endpoint" in provider.load_server_metadata():
        # Section 5.4 of OpenID Connect lets a provider send both only from there, as Okta does. Authlib refuses an
        # answer about another subject than the ID token's.
        claims = provider.userinfo(token=token)
    address = claims.get("email")
    if _verification_in(claims) and isinstance(address, str) and "@" in address:
        return address
    return None


def _verification_in(claims: Mapping[str, Any]) -> bool | None:
    """None if they do not say."""
    for name in VERIFICATION_CLAIMS:
        if "email" in claims and name in claims:
            # Some providers send it as text.
            return str(claims[name]).lower() in ("true", "1")
    return None


def _by_address(address: str, issuer: str) -> User | None:
    user = User.objects.named(address)
    # As names, straße and strasse are one. As addresses, they may be two people's.
    if user and user.username.encode().lower() != address.encode().lower():
        return None
    if user and user.has_usable_password():
        # The address has passed from the account's owner to someone else.
        return None if user.identities.filter(issuer=issuer).exists() else user
    if settings.OIDC["role"] in Role.values:
        return find_user(add_user(address, settings.OIDC["role"])["user"])
    return None


@contextmanager
def _provider() -> Iterator[Any]:
    if not settings.OIDC["issuer"]:
        raise Http404
    # Most sites never need these, and they are slow to import.
    from authlib.integrations.django_client import OAuth, OAuthError
    from joserfc.errors import JoseError
    from requests import RequestException

    try:
        yield OAuth().register(
            "provider",
            client_id=settings.OIDC["client_id"],
            client_secret=settings.OIDC["client_secret"],
            server_metadata_url=f"{settings.OIDC['issuer'].rstrip('/')}/.well-known/openid-configuration",
            client_kwargs={
                "scope": "openid email",
                "code_challenge_method": "S256",
                "default_timeout": TIMEOUT_SECONDS,
            },
        )
    except (OAuthError, JoseError) as error:
        raise PermissionDenied(gettext("Single sign-on was refused, or took too long. Start again.")) from error
    except RequestException as error:
        raise Unavailable(gettext("The provider of single sign-on is not answering.")) from error
