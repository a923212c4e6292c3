"""Storing the response to a request. It is sealed under the request's key, which only the sender keeps."""

import base64
import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from datetime import timedelta
from typing import Any

from cryptography.fernet import Fernet, InvalidToken
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpResponse, HttpResponseRedirect
from django.http.response import HttpResponseBase
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext
from rest_framework.status import is_redirect

from lexweave.accounts.models import Receipt, User
from lexweave.errors import Conflict
from lexweave.pages.errors import DATABASE_AWAY

# A browser may hold a change for days while it is offline.
KEPT_FOR = timedelta(days=30)
CREDENTIALS_SHOWN_FOR = timedelta(minutes=10)
PRUNE_EVERY = 100
PRUNED_AT_ONCE = 500
REPLAYED_HEADER = "Idempotent-Replayed"


class AnswerGone(Conflict):
    """The request was carried out, but its response may not be given again."""


@dataclass
class Answer:
    status: int
    headers: dict[str, str]
    body: str
    # A page's messages, each with its level.
    messages: list[tuple[int, str]] = field(default_factory=list)
    # If it shows credentials: their user's primary key, and the stamp that they had.
    credentials: tuple[int, str] | None = None

    def replayed(self) -> HttpResponse:
        headers = {**self.headers, REPLAYED_HEADER: "true"}
        if is_redirect(self.status):
            return HttpResponseRedirect(headers["Location"], status=self.status, headers=headers)
        return HttpResponse(self.body, status=self.status, headers=headers)


def mark_credentials(response: HttpResponseBase, user: User) -> None:
    """A repeat gets this response only for a few minutes, and only while the credentials in it are valid."""
    vars(response)["credentials"] = (user.pk, user.credentials_stamp())


def credentials_in(response: HttpResponseBase) -> tuple[int, str] | None:
    return vars(response).get("credentials")


def is_replayed(response: HttpResponseBase) -> bool:
    return REPLAYED_HEADER in response


def digest_of(*parts: object) -> str:
    return salted_hmac("lexweave.receipts", json.dumps(parts), algorithm="sha256").hexdigest()


def fields_sent(fields: Iterable[tuple[str, list[Any]]]) -> list[object]:
    """The fields of a form, with each upload as its name and hash. The body itself has a random boundary."""
    return [(name, [_described(value) for value in values]) for name, values in fields if name != "csrfmiddlewaretoken"]


def _described(value: str | UploadedFile) -> object:
    if not isinstance(value, UploadedFile):
        return value
    content = hashlib.sha256()
    for chunk in value.chunks():
        content.update(chunk)
    value.seek(0)
    return [value.name, content.hexdigest()]


def find_receipt(digest: str) -> Receipt | None:
    return Receipt.objects.filter(digest=digest).first()


def keep_receipt(digest: str, content_digest: str, answer: Answer, secret: str) -> None:
    sealed = _seal(secret).encrypt(json.dumps(asdict(answer)).encode()).decode()
    # The work is stored by now, so its sender must hear of it even if the receipt cannot be.
    with suppress(*DATABASE_AWAY):
        receipt = Receipt.objects.create(digest=digest, content_digest=content_digest, sealed_answer=sealed)
        if receipt.pk % PRUNE_EVERY == 0:
            oldest = Receipt.objects.order_by("pk").values("pk")[:PRUNED_AT_ONCE]
            Receipt.objects.filter(pk__in=oldest, created_at__lt=receipt.created_at - KEPT_FOR).delete()


def answer_of(receipt: Receipt, secret: str) -> Answer:
    try:
        answer = Answer(**json.loads(_seal(secret).decrypt(receipt.sealed_answer)))
    except InvalidToken as error:
        raise AnswerGone(gettext("This was done already, with another token, so nothing was done again.")) from error
    if answer.credentials:
        user_pk, stamp = answer.credentials
        user = User.objects.filter(pk=user_pk).first()
        if not user or user.credentials_stamp() != stamp or age_of(receipt) > CREDENTIALS_SHOWN_FOR:
            raise AnswerGone(
                gettext(
                    "This was done already, so nothing was done again. The credentials that it made are no longer "
                    "shown. If they are lost, make new ones."
                )
            )
    return answer


def age_of(receipt: Receipt) -> timedelta:
    return timezone.now() - receipt.created_at


def _seal(secret: str) -> Fernet:
    key = salted_hmac("lexweave.receipts.seal", secret, algorithm="sha256").digest()
    return Fernet(base64.urlsafe_b64encode(key))
