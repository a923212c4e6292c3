from collections.abc import Mapping
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext

from lexweave.accounts import users
from lexweave.accounts.access import Access, page, user_of
from lexweave.accounts.forms import ChangeUserForm, NewUserForm
from lexweave.accounts.models import Role, User
from lexweave.accounts.repeats.receipts import mark_credentials
from lexweave.accounts.tokens import replace_token, revoke_token
from lexweave.errors import InvalidInput
from lexweave.pages.errors import refusal, shown_on
from lexweave.pages.forms import submitted


class Login(LoginView):
    template_name = "accounts/login.html"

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
    return render(request, "accounts/users.html", {"form": form, "people": User.objects.all(), "roles": Role.choices})


@page(Access.ADMIN, "POST")
def change_user(request: HttpRequest, pk: int) -> HttpResponse:
    form = ChangeUserForm(request.POST)
    if not form.is_valid():
        raise InvalidInput(gettext("Choose one of the roles."))
    user = users.change_user(get_object_or_404(User, pk=pk), **form.cleaned_data)
    told = (
        gettext("{user} is now an active {role}.") if user.is_active else gettext("{user} is now a deactivated {role}.")
    )
    messages.success(request, told.format(user=user, role=gettext(user.role)))
    return redirect("home" if user == request.user and not user.is_admin else "users")


@page(Access.ADMIN, "POST")
def reset_user(request: HttpRequest, pk: int) -> HttpResponse:
    user = get_object_or_404(User, pk=pk)
    credentials = users.reset_credentials(user)
    if user == request.user:
        update_session_auth_hash(request, user)
    return _show_once(request, credentials)


@page(Access.EVERY_ROLE, "GET", "POST")
def account(request: HttpRequest) -> HttpResponse:
    form = PasswordChangeForm(user_of(request), **submitted(request))
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, gettext("Your password is changed."))
        return redirect("account")
    return render(request, "accounts/account.html", {"form": form, "offers_sso": bool(settings.OIDC["issuer"])})


@page(Access.EVERY_ROLE, "POST")
def new_token(request: HttpRequest) -> HttpResponse:
    return _show_once(request, {"user": user_of(request).username, "token": replace_token(user_of(request))})


@page(Access.EVERY_ROLE, "POST")
def revoke_own_token(request: HttpRequest) -> HttpResponse:
    revoke_token(user_of(request))
    messages.success(request, gettext("Your token is revoked."))
    return redirect("account")


def _show_once(request: HttpRequest, credentials: Mapping[str, Any]) -> HttpResponse:
    response = render(request, "accounts/credentials.html", {"credentials": credentials}, status=201)
    add_never_cache_headers(response)
    mark_credentials(response, users.find_user(credentials["user"]))
    return response
