"""The log of admins' actions. It follows the access rules, so a new route or command is in it without being asked."""

import re
import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from http import HTTPStatus
from typing import Any

from django.db.models import Model
from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils.text import Truncator
from rest_framework.exceptions import APIException
from rest_framework.permissions import SAFE_METHODS
from rest_framework.response import Response

from lexweave.accounts.access import Access, rule_for, user_of
from lexweave.accounts.models import User
from lexweave.accounts.repeats.receipts import is_replayed
from lexweave.accounts.throttling import client_address
from lexweave.alignment.models import Run
from lexweave.annotation.models import Project, Tag, TagChange
from lexweave.jobs.models import Job
from lexweave.platform.audit_words import in_words
from lexweave.platform.models import AuditEntry
from lexweave.prediction.models import Comparison, Dataset, NamedModel
from lexweave.statutes.models import Jurisdiction, KeptCorrection, Preview, Provision
from lexweave.surveys.models import Survey

# `once` would unseal a receipt.
SECRET_FIELDS = {"csrfmiddlewaretoken", "key", "once", "password", "token"}
REVISION_FIELDS = {"credentials_revision", "revision", "seen"}
MAX_VALUE, MAX_DETAILS = 120, 2000
# What the `pk` of a route is, by the route's first word.
SUBJECTS: dict[str, type[Model]] = {
    "alignments": Run,
    "codes": Jurisdiction,
    "comparisons": Comparison,
    "datasets": Dataset,
    "jobs": Job,
    "jurisdictions": Jurisdiction,
    "models": NamedModel,
    "projects": Project,
    "surveys": Survey,
    "users": User,
}
PARTS: dict[str, type[Model]] = {
    "tag_pk": Tag,
    "change_pk": TagChange,
    "provision_pk": Provision,
    "preview_pk": Preview,
    "correction_pk": KeptCorrection,
}
_OF_A_CODEBOOK = re.compile(r"/projects/\d+/(tags|tag-changes|adjudication)/")


@contextmanager
def recording_command(arguments: Sequence[str]) -> Iterator[None]:
    """One that is killed may have stored its work, so its entry comes first. One that is refused changes nothing."""
    entry = AuditEntry(action=_storable(shlex.join(["lexweave", *arguments])), details="did not finish")
    # These two copy and replace the log itself.
    if arguments[0] not in ("backup", "restore"):
        entry.save()
    try:
        yield
    except Exception:
        AuditEntry.objects.filter(pk=entry.pk).delete()
        raise
    entry.details = ""
    entry.save()


class RecordAdminActions:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def process_view(self, request: HttpRequest, view: Any, _: Any, arguments: Mapping[str, Any]) -> None:
        if request.method not in SAFE_METHODS and _is_admins(request, view):
            # Named now, as the view may delete them.
            kinds = {"pk": SUBJECTS.get(request.path.removeprefix("/api/v1").split("/")[1]), **PARTS}
            things = [
                kind._default_manager.filter(pk=pk).first()
                for name, pk in arguments.items()
                if (kind := kinds.get(name))
            ]
            vars(request)["audit_subject"] = ", ".join(map(str, filter(None, things)))
            vars(request)["audit_user"] = next((thing for thing in things if isinstance(thing, User)), None)

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if "audit_subject" in vars(request) and _succeeded(response) and user_of(request).is_admin:
            AuditEntry.objects.create(
                user=str(request.user),
                address=client_address(request),
                action=f"{request.method} {request.path}",
                subject=vars(request)["audit_subject"],
                details=_details(request, response),
            )
        return response


def _is_admins(request: HttpRequest, view: Any) -> bool:
    """A codebook's routes are open to annotators too, for their own tags. What anyone does there is in its history."""
    return rule_for(view, request.method) == Access.ADMIN or bool(_OF_A_CODEBOOK.search(request.path))


def _succeeded(response: HttpResponse) -> bool:
    """A page that answers a form with 200 is showing it again, with its errors."""
    is_shown_again = response.status_code == HTTPStatus.OK and not isinstance(response, Response)
    return response.status_code < HTTPStatus.BAD_REQUEST and not is_shown_again and not is_replayed(response)


def _details(request: HttpRequest, response: Any) -> str:
    """An upload is given by its name alone."""
    sent: dict[str, Any] = {}
    if isinstance(response, Response):
        # The endpoint may have had no use for a body, and so not have refused a bad one.
        with suppress(APIException, RecursionError):
            body = vars(response)["renderer_context"]["request"].data
            sent = _joined(body) if isinstance(body, QueryDict) else body if isinstance(body, dict) else {}
    else:
        sent = _joined(request.POST) | _joined(request.FILES)
    if user := vars(request)["audit_user"]:
        sent = _with_change_of_state(sent, user)
    shown = (
        f"{name}={Truncator(str(value)).chars(MAX_VALUE)}"
        for name, value in sent.items()
        if name not in SECRET_FIELDS | REVISION_FIELDS and value != ""
    )
    return _storable("; ".join(shown))


def _with_change_of_state(sent: Mapping[str, Any], before: User) -> dict[str, Any]:
    """The form sends a user's state with every change of role, so that field alone says nothing."""
    fields = {name: value for name, value in sent.items() if name != "is_active"}
    if User.objects.filter(pk=before.pk).exclude(is_active=before.is_active).exists():
        fields |= {"is_active": "false"} if before.is_active else {"reactivated": "true"}
    return fields


def entries_with(words: Sequence[str]) -> list[int]:
    """The primary keys of those that show all these words. Not all that an entry shows is stored."""
    wanted = [word.casefold() for word in words]
    found = []
    rows = AuditEntry.objects.values_list("pk", "user", "action", "subject", "details")
    for pk, user, action, subject, details in rows.iterator():
        shown = f"{user} {action} {in_words(action, details)} {subject} {details}".casefold()
        if all(word in shown for word in wanted):
            found.append(pk)
    return found


def _joined(fields: Any) -> dict[str, str]:
    return {name: ", ".join(map(str, values)) for name, values in fields.lists()}


def _storable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text[:MAX_DETAILS])
