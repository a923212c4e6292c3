"""Who may use a page or an endpoint. Every route states its rule; an endpoint without one is closed.

Past that check, a request that is sent twice runs once.
"""

from collections.abc import Callable, Mapping
from enum import Enum
from functools import partial, wraps
from http import HTTPStatus
from typing import Any, ClassVar, cast

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.http import require_http_methods
from rest_framework import exceptions
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.models import Role, User
from lexweave.accounts.repeats.api import run_request_once
from lexweave.accounts.repeats.forms import run_form_once
from lexweave.pages.error_codes import error_body

View = Callable[..., HttpResponseBase]


class Access(Enum):
    EVERY_ROLE = (Role.ANNOTATOR, Role.ANALYST, Role.ADMIN)
    TAGGING = (Role.ANNOTATOR, Role.ADMIN)
    RESULTS = (Role.ANALYST, Role.ADMIN)
    ADMIN = (Role.ADMIN,)

    def check(self, user: User) -> None:
        if user.role not in self.value:
            raise PermissionDenied(_REFUSALS[self])


_REFUSALS = {
    Access.EVERY_ROLE: gettext_lazy("Your account may not do this."),
    Access.TAGGING: gettext_lazy("This is for annotators and admins."),
    Access.RESULTS: gettext_lazy("This is for analysts and admins."),
    Access.ADMIN: gettext_lazy("This is for admins."),
}


def user_of(request: HttpRequest) -> User:
    """Anonymous requests never get as far as a view."""
    return cast(User, request.user)


def page(access: Access, *methods: str) -> Callable[[View], View]:
    """Open a view to some roles, for GET unless methods are named."""

    def decorate(view: View) -> View:
        @require_http_methods(methods or ("GET", "HEAD"))
        @wraps(view)
        def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
            access.check(user_of(request))
            return run_form_once(request, partial(view, request, **arguments))

        vars(guarded)["access"] = dict.fromkeys(methods or ("GET",), access)
        return guarded

    return decorate


def rule_for(view: Any, method: str | None) -> Access | None:
    """Of a page or an endpoint."""
    return getattr(getattr(view, "cls", view), "access", {}).get(method)


class ByRole(BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        if not request.user.is_authenticated:
            return False
        method = "GET" if request.method == "HEAD" else request.method
        if method in view.access:
            view.access[method].check(request.user)
            return True
        # A method that the view lacks goes on to its 405.
        return method == "OPTIONS" or method not in view.allowed_methods


class LoginNeeded(exceptions.PermissionDenied):
    """A refusal that logging in again would lift, unlike one for the user's role."""


class Endpoint(GenericAPIView):
    permission_classes = [ByRole]
    access: ClassVar[Mapping[str, Access]] = {}
    # False for a POST that stores nothing, and whose response draws on a client's facts. A repeat then runs again.
    keeps_receipts: ClassVar[bool] = True

    def perform_authentication(self, request: Request) -> None:
        try:
            user = request.user
        except exceptions.PermissionDenied as error:
            # The page's CSRF token is from before the browser's latest login.
            raise LoginNeeded(error.detail) from error
        # A tab left open holds its user's unsent work, even after someone else logs in on that browser.
        if user.is_authenticated and request.headers.get("X-Lexweave-User", str(user.pk)) != str(user.pk):
            raise LoginNeeded(gettext("This browser is now logged in as someone else."))

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        method = request.method or ""
        if self.keeps_receipts and method in self.access:
            # `dispatch` looks the handler up by this name next.
            name = method.lower()
            run = partial(getattr(self, name), request, *args, **kwargs)
            setattr(self, name, lambda *_, **__: run_request_once(request, run))

    def handle_exception(self, exc: Exception) -> Response:
        response = super().handle_exception(exc)
        if isinstance(exc, LoginNeeded) or response.status_code == HTTPStatus.UNAUTHORIZED:
            response.data["login"] = True
        return response

    def finalize_response(self, request: Request, response: Response, *args: Any, **kwargs: Any) -> Response:
        if response.status_code >= HTTPStatus.BAD_REQUEST and isinstance(getattr(response, "data", None), dict):
            response.data = error_body(response.data, response.status_code)
        return super().finalize_response(request, response, *args, **kwargs)

    def listed(self, items: Any, **context: Any) -> HttpResponseBase:
        rows = self.get_serializer(self.paginate_queryset(items), many=True, context=context)
        return self.get_paginated_response(rows.data)
