from collections.abc import Mapping
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import HASH_SESSION_KEY, update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.contrib.auth.views import LoginView
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext

from lexweave.accounts import users
from lexweave.accounts.access import Access, page, user_of
from lexweave.accounts.forms import ChangeUserForm, NewUserForm
from lexweave.accounts.models import Role, User
from lexweave.accounts.repeats.receipts import mark_credentials
from lexweave.errors import Conflict, InvalidInput
from lexweave.pages.errors import refusal, shown_on
from lexweave.pages.forms import submitted
from lexweave.pages.revisions import revision_of


class Login(LoginView):
    template_name = "accounts/login.html"

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        # A script that was sent here only looks at the address. The form would give the browser a new CSRF cookie,
        # which could outdate the form that someone is filling in on another tab.
        if "X-Lexweave-Script" in request.headers:
            return HttpResponse()
        return super().get(request, *args, **kwargs)

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(**context, offers_sso=bool(settings.OIDC["issuer"]))


def locked_out(request: HttpRequest, response: HttpResponse | None, credentials: object = None) -> HttpResponse:
    minutes = settings.AXES_COOLOFF_TIME.seconds // 60
    message = gettext("Too many wrong passwords. Wait {minutes} minutes, or ask an admin to reset yours.").format(
        minutes=minutes
    )
    return refusal(request, message, 429)


@page(Access.ADMIN, "GET", "POST")
def user_list(request: HttpRequest) -> HttpResponse:
    form = NewUserForm(**submitted(request))
    if form.is_valid():
        with shown_on(form):
            return _show_once(request, users.add_user(**form.cleaned_data))
    return _user_list(request, form)


@page(Access.ADMIN, "POST")
def change_user(request: HttpRequest, pk: int) -> HttpResponse:
    form = ChangeUserForm(request.POST)
    if not form.is_valid():
        raise InvalidInput(gettext("Choose one of the roles."))
    user = get_object_or_404(User, pk=pk)
    was_active = user.is_active
    try:
        users.change_user(user, **form.cleaned_data)
    except Conflict as error:
        return _user_list(request, NewUserForm(), f"{user}: {error}")
    if not user.is_active:
        told = gettext("{user} is now a deactivated {role}.")
    elif was_active:
        told = gettext("{user} is now an active {role}.")
    else:
        told = gettext("{user} is an active {role} again. They must log in anew, and make a new token if they use one.")
    messages.success(request, told.format(user=user, role=gettext(user.role)))
    return redirect("home" if user == request.user and not user.is_admin else "users")


@page(Access.ADMIN, "POST")
def reset_user(request: HttpRequest, pk: int) -> HttpResponse:
    user = get_object_or_404(User, pk=pk)
    seen = request.POST.get("seen")
    try:
        credentials = _reset_self(request, seen) if user == request.user else users.reset_credentials(user, seen)
    except Conflict as error:
        return _user_list(request, NewUserForm(), str(error))
    return _show_once(request, credentials)


@transaction.atomic
def _reset_self(request: HttpRequest, seen: str | None) -> users.Credentials:
    """This login keeps its cookie. A new one would be lost with a lost response, and the password with it."""
    credentials = users.reset_credentials(user_of(request), seen)
    request.session[HASH_SESSION_KEY] = user_of(request).get_session_auth_hash()
    request.session.save()
    return credentials


def _user_list(request: HttpRequest, form: NewUserForm, refused: str = "") -> HttpResponse:
    people = [(user, revision_of(users.shown_of(user))) for user in User.objects.prefetch_related("tokens")]
    context = {"form": form, "people": people, "roles": Role.choices, "refusal": refused}
    return render(request, "accounts/users.html", context, status=409 if refused else 200)


@page(Access.EVERY_ROLE, "GET", "POST")
def account(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    form = PasswordChangeForm(user, **submitted(request))
    if form.is_valid():
        users.change_password(user, form.cleaned_data["new_password1"])
        update_session_auth_hash(request, user)
        messages.success(request, gettext("Your password is changed."))
        return redirect("account")
    return render(request, "accounts/account.html", {"form": form, "offers_sso": bool(settings.OIDC["issuer"])})


@page(Access.EVERY_ROLE, "POST")
def new_token(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    return _show_once(request, {"user": user.username, "token": users.renew_token(user, request.POST.get("seen"))})


@page(Access.EVERY_ROLE, "POST")
def revoke_own_token(request: HttpRequest) -> HttpResponse:
    users.give_up_token(user_of(request), request.POST.get("seen"))
    messages.success(request, gettext("Your token is revoked."))
    return redirect("account")


def _show_once(request: HttpRequest, credentials: Mapping[str, Any]) -> HttpResponse:
    owner = users.find_user(credentials["user"])
    response = render(request, "accounts/credentials.html", {"credentials": credentials, "owner": owner}, status=201)
    add_never_cache_headers(response)
    mark_credentials(response, owner)
    return response
