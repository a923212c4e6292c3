"""The `code` of an API error. Its text may be reworded or translated, and its code never changes."""

from collections.abc import Iterator
from typing import Any

BY_STATUS = {
    400: "invalid_input",
    401: "not_authenticated",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    406: "not_acceptable",
    409: "conflict",
    410: "answer_expired",
    413: "too_large",
    415: "unsupported_media_type",
    422: "key_reused",
    429: "too_many_requests",
    500: "server_error",
    503: "unavailable",
}
STALE = "stale"
TAGS_DELETED = "tags_deleted"
STILL_RUNNING = "still_running"
CODES = [*BY_STATUS.values(), STALE, TAGS_DELETED, STILL_RUNNING]


def error_body(body: dict[str, Any], status: int) -> dict[str, Any]:
    """Adds the `detail` and the `code` that it lacks. Messages about a request's own field `code` keep that name."""
    code = BY_STATUS.get(status) or BY_STATUS[status // 100 * 100]
    return {"detail": " ".join(_messages(body)), "code": code, **body}


def _messages(errors: Any, field: str = "") -> Iterator[str]:
    """A serializer nests its messages under the fields that they are about, and under their places in a list."""
    if isinstance(errors, dict):
        for key, inner in errors.items():
            yield from _messages(inner, field if str(key).isdigit() else key)
    elif isinstance(errors, list):
        for inner in errors:
            yield from _messages(inner, field)
    else:
        yield f"{field}: {errors}" if field else str(errors)
