"""A `LexweaveError` as a page, a form error or an API response."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import InterfaceError, OperationalError
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.translation import gettext
from rest_framework.response import Response
from rest_framework.views import exception_handler

from lexweave.errors import Conflict, InvalidInput, LexweaveError, NotFound, Unavailable
from lexweave.pages.error_codes import STALE, error_body
from lexweave.pages.locks import is_contention
from lexweave.pages.revisions import RevisedForm, Stale
from lexweave.pages.translating import translated

DATABASE_AWAY = (OperationalError, InterfaceError)
STATUSES = {InvalidInput: 400, NotFound: 404, Conflict: 409, Unavailable: 503}


def status_of(error: LexweaveError) -> int:
    return next((status for kind, status in STATUSES.items() if isinstance(error, kind)), 500)


def refusal(request: HttpRequest, message: str, status: int) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse(error_body({"detail": message}, status), status=status)
    return render(request, "refusal.html", {"message": translated(message)}, status=status)


@contextmanager
def shown_on(form: BaseForm) -> Iterator[None]:
    try:
        yield
    except LexweaveError as error:
        if isinstance(error, Stale) and isinstance(form, RevisedForm):
            form.supersede(error)
        else:
            form.add_error(None, translated(error))


def api_exception_handler(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Stale):
        return Response({"detail": str(error), "code": STALE}, status=status_of(error))
    if isinstance(error, LexweaveError):
        return Response({"detail": str(error)}, status=status_of(error))
    if isinstance(error, RecursionError):
        return Response({"detail": gettext("The JSON is nested too deeply.")}, status=400)
    return exception_handler(error, context)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal(request, str(exception) or gettext("Your account may not do this."), 403)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal(request, gettext("There is nothing at this address. It may have been deleted."), 404)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return refusal(request, gettext("This form is out of date. Go back, reload the page and send it again."), 403)


def server_error(request: HttpRequest) -> HttpResponse:
    """The page is drawn without the request, since asking who is logged in needs the database."""
    error = sys.exception()
    if is_contention(error):
        message = gettext("The database was busy with another change, so this one was not made. Try again.")
    elif isinstance(error, DATABASE_AWAY):
        message = gettext("The database is not answering. Try again.")
    else:
        message = gettext("Something went wrong on the server.")
    status = 503 if isinstance(error, DATABASE_AWAY) else 500
    if request.path.startswith("/api/"):
        return JsonResponse(error_body({"detail": message}, status), status=status)
    return HttpResponse(render_to_string("500.html", {"message": message}), status=status)
