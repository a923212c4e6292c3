"""MHTML, which a browser writes for "Webpage, Single File", and Word for "Single File Web Page"."""

import email
import re

from lexweave.errors import InvalidInput
from lexweave.formats.reading import decoded


def is_web_archive(opening: bytes) -> bool:
    headers = opening.lower()
    return bool(re.match(rb"[\w-]+:", headers)) and b"mime-version:" in headers and b"multipart/related" in headers


def archived_page(name: str, content: bytes) -> str:
    """With its frames, each of which is a part of its own and may hold the law."""
    try:
        parts = [part for part in email.message_from_bytes(content).walk() if part.get_content_type() == "text/html"]
    except RecursionError as error:
        raise InvalidInput(f"{name}: the web archive is nested too deeply.") from error
    pages = [page for part in parts if isinstance(page := part.get_payload(decode=True), bytes)]
    if not pages:
        raise InvalidInput(f"{name}: the web archive holds no page.")
    return "\n".join(decoded(name, page) for page in pages)
