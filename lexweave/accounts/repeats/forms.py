"""A form that is sent again: by a double click, a reload, or Back and its button."""

from collections.abc import Callable
from datetime import timedelta
from http import HTTPStatus

from django.contrib import messages
from django.contrib.messages.storage.base import Message
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.utils.translation import gettext

from lexweave.accounts.models import Receipt
from lexweave.accounts.repeats import receipts
from lexweave.accounts.repeats.running import one_at_a_time

DOUBLE_CLICK = timedelta(seconds=2)


def run_form_once(request: HttpRequest, run: Callable[[], HttpResponseBase]) -> HttpResponseBase:
    if request.method != "POST" or not (once := request.POST.get("once")):
        return run()
    # A form that was edited after Back has the same key, and is another request.
    sent = receipts.fields_sent([*request.POST.lists(), *request.FILES.lists()])
    digest = receipts.digest_of(request.user.pk, request.get_full_path(), sent)
    with one_at_a_time(digest):
        if receipt := receipts.find_receipt(digest):
            return _replay(request, receipt, once)
        response = run()
        # A page that answers a form with 200 is showing it again, with its errors.
        if isinstance(response, HttpResponse) and HTTPStatus.OK < response.status_code < HTTPStatus.BAD_REQUEST:
            answer = receipts.Answer(
                response.status_code,
                dict(response.headers),
                response.text,
                messages=[(message.level, str(message)) for message in _added_messages(request)],
                credentials=receipts.credentials_in(response),
            )
            receipts.keep_receipt(digest, "", answer, once)
        return response


def _replay(request: HttpRequest, receipt: Receipt, once: str) -> HttpResponse:
    answer = receipts.answer_of(receipt, once)
    if receipts.age_of(receipt) < DOUBLE_CLICK:
        # The browser has dropped the first response, and with it, most often, the cookie that held its messages.
        waiting = messages.get_messages(request)
        for level, text in answer.messages:
            if Message(level, text) not in waiting:
                messages.add_message(request, level, text)
    elif "Location" in answer.headers:
        told = gettext(
            "This form had been sent already, so nothing was done again. To do it anew, reload the form first."
        )
        if answer.messages:
            earlier = " ".join(text for _, text in answer.messages)
            told += " " + gettext("The answer then was: {answer}").format(answer=earlier)
        messages.warning(request, told)
    return answer.replayed()


def _added_messages(request: HttpRequest) -> list[Message]:
    """Django's public way to read them would mark them as shown."""
    return vars(messages.get_messages(request))["_queued_messages"]
