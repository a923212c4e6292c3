"""The `Idempotency-Key` header, with the statuses that the IETF's draft on it gives."""

from collections.abc import Callable
from http import HTTPStatus

from django.http.response import HttpResponseBase
from django.utils.translation import gettext
from rest_framework.permissions import SAFE_METHODS
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request, is_form_media_type
from rest_framework.response import Response

from lexweave.accounts.repeats import receipts
from lexweave.accounts.repeats.running import StillRunning, one_at_a_time
from lexweave.errors import InvalidInput
from lexweave.pages.error_codes import STILL_RUNNING

KEY_HEADER = "Idempotency-Key"
MAX_KEY_LENGTH = 255
# A client's facts must be gone once their case is deleted, so a repeat's answer lacks them.
FACTS_FIELD = "fact"


def run_request_once(request: Request, run: Callable[[], HttpResponseBase]) -> HttpResponseBase:
    if request.method in SAFE_METHODS or KEY_HEADER not in request.headers:
        return run()
    # The draft puts it in quotation marks, and most clients do not.
    key = request.headers[KEY_HEADER].strip('"')
    if not 0 < len(key) <= MAX_KEY_LENGTH:
        raise InvalidInput(gettext("An Idempotency-Key has 1 to {limit} characters.").format(limit=MAX_KEY_LENGTH))
    digest = receipts.digest_of(request.user.pk, request.method, request.path, key)
    content_digest = receipts.digest_of(key, request.get_full_path(), _sent(request))
    # A program may choose a key that is easy to guess, but its token never is.
    secret = f"{key} {request.headers.get('Authorization', '')}"
    try:
        with one_at_a_time(digest):
            if receipt := receipts.find_receipt(digest):
                if receipt.content_digest != content_digest:
                    detail = gettext("This Idempotency-Key was used for a request with other content.")
                    return Response({"detail": detail}, status=HTTPStatus.UNPROCESSABLE_ENTITY)
                return receipts.answer_of(receipt, secret).replayed()
            response = run()
            if isinstance(response, Response) and response.status_code < HTTPStatus.BAD_REQUEST:
                receipts.keep_receipt(digest, content_digest, _answer_in(response), secret)
            return response
    except StillRunning as error:
        return Response(
            {"detail": str(error), "code": STILL_RUNNING}, status=HTTPStatus.CONFLICT, headers={"Retry-After": "5"}
        )
    except receipts.AnswerGone as error:
        return Response({"detail": str(error)}, status=HTTPStatus.GONE)


def _sent(request: Request) -> object:
    if is_form_media_type(request.content_type):
        return receipts.fields_sent([*request.POST.lists(), *request.FILES.lists()])
    return request.body.decode("latin-1")


def _answer_in(response: Response) -> receipts.Answer:
    data = response.data
    if isinstance(data, dict):
        data = {name: value for name, value in data.items() if name != FACTS_FIELD}
    return receipts.Answer(
        response.status_code,
        {**dict(response.headers), "Content-Type": JSONRenderer.media_type},
        JSONRenderer().render(data).decode(),
        credentials=receipts.credentials_in(response),
    )
