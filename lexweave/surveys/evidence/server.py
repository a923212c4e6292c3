"""The answer server that an admin may set up."""

from urllib.parse import urlsplit

from django.utils.translation import gettext

from lexweave.errors import InvalidInput
from lexweave.formats.record import clean_name
from lexweave.ml.evidence.chat import ChatServer
from lexweave.pages.revisions import Shown, require_unchanged
from lexweave.surveys.cells.history import changing
from lexweave.surveys.models import AnswerServer

MAX_TIMEOUT = 600
MAX_RETRIES = 5
MAX_LENGTH = 2000
MAX_PARALLEL, MAX_SEARCHES = 32, 5
EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh")
SETTINGS = ("url", "model", "timeout", "retries", "parallel", "searches", "reasoning_effort")
# The server belongs to no survey, so it takes a number that none has.
_LOCK = 0


def server_shown(server: AnswerServer | None) -> Shown:
    labels = {
        "url": gettext("Address"),
        "model": gettext("Model"),
        "timeout": gettext("Time-out in seconds"),
        "retries": gettext("Retries"),
        "parallel": gettext("Cells at once"),
        "searches": gettext("Further searches"),
        "reasoning_effort": gettext("Reasoning effort"),
    }
    return {label: getattr(server, field, None) for field, label in labels.items()}


def set_server(
    url: str,
    model: str,
    key: str = "",
    timeout: int = 120,
    retries: int = 2,
    seen: str | None = None,
    *,
    parallel: int | None = None,
    searches: int | None = None,
    reasoning_effort: str | None = None,
) -> AnswerServer:
    """Without `key` the stored one is kept, but never for another address. So is any setting that is None."""
    url, key = _base(url), key.strip()
    if not (key.isascii() and key.isprintable() and len(key) <= MAX_LENGTH):
        raise InvalidInput(gettext("The key must be plain ASCII text on one line."))
    if not (1 <= timeout <= MAX_TIMEOUT and 0 <= retries <= MAX_RETRIES):
        raise InvalidInput(
            gettext("The time-out is 1 to {max_timeout} seconds, and there are at most {max_retries} retries.").format(
                max_timeout=MAX_TIMEOUT, max_retries=MAX_RETRIES
            )
        )
    if not (parallel is None or 1 <= parallel <= MAX_PARALLEL) or not 0 <= (searches or 0) <= MAX_SEARCHES:
        refusal = gettext("The server takes 1 to {parallel} cells at once, and at most {searches} further searches.")
        raise InvalidInput(refusal.format(parallel=MAX_PARALLEL, searches=MAX_SEARCHES))
    if reasoning_effort and reasoning_effort not in EFFORTS:
        raise InvalidInput(gettext("The reasoning effort is one of {efforts}.").format(efforts=", ".join(EFFORTS)))
    fields = {"url": url, "model": clean_name(model, "model"), "timeout": timeout, "retries": retries}
    optional = {"parallel": parallel, "searches": searches, "reasoning_effort": reasoning_effort}
    fields |= {name: value for name, value in optional.items() if value is not None}
    with changing(_LOCK):
        stored = AnswerServer.objects.first()
        require_unchanged(seen, server_shown(stored))
        if not key and stored and stored.url == url:
            key = stored.key
        return AnswerServer.objects.update_or_create(pk=1, defaults={**fields, "key": key})[0]


def remove_server(seen: str | None = None) -> None:
    with changing(_LOCK):
        require_unchanged(seen, server_shown(AnswerServer.objects.first()))
        AnswerServer.objects.all().delete()


def chat_server() -> ChatServer | None:
    stored = AnswerServer.objects.values(*SETTINGS, "key").first()
    return ChatServer(**stored) if stored else None


def _base(url: str) -> str:
    url = url.strip().rstrip("/").removesuffix("/chat/completions")
    refusal = InvalidInput(
        gettext("Give an address such as http://localhost:11434/v1, without a password or a query in it.")
    )
    try:
        parts = urlsplit(url)
        is_plain = parts.hostname and parts.port != 0 and not (parts.username or parts.query or parts.fragment)
    except ValueError as error:
        raise refusal from error
    if not (is_plain and parts.scheme in ("http", "https") and url.isprintable() and len(url) <= MAX_LENGTH):
        raise refusal
    return url
