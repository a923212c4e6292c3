"""The stored files of a release. They are served as they were made, and never drawn again."""

import hashlib
import io
from collections.abc import Mapping
from datetime import datetime
from enum import StrEnum
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.core.files.storage import default_storage
from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext

from lexweave.errors import Unavailable
from lexweave.publishing.content import Content
from lexweave.publishing.models import Release


class Part(StrEnum):
    PACKAGE = "package"
    SITE = "site"
    JSON = "json"


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def zipped(files: Mapping[str, bytes], made_at: datetime) -> bytes:
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, content in sorted(files.items()):
            member = ZipInfo(name, made_at.timetuple()[:6])
            # Without a mode only the owner could read it once unpacked, and a web server is someone else.
            member.external_attr = 0o100644 << 16
            archive.writestr(member, content, ZIP_DEFLATED)
    return packed.getvalue()


def read_part(release: Release, part: Part) -> bytes:
    """A file that is not as it was made is never handed out."""
    file = release.files[part]
    try:
        with default_storage.open(file["stored"]) as stored:
            content: bytes = stored.read()
    except FileNotFoundError:
        content = b""
    if sha256(content) != file["sha256"]:
        message = gettext("{stored} is missing from the file store, or damaged. An admin can restore it from a backup.")
        raise Unavailable(message.format(stored=file["stored"]))
    return content


def content_of(release: Release) -> Content:
    return Content.model_validate_json(read_part(release, Part.JSON))


def download_part(release: Release, part: Part) -> HttpResponse:
    file = release.files[part]
    headers = {"Content-Disposition": content_disposition_header(True, file["name"]), "ETag": f'"{file["sha256"]}"'}
    content_type = "application/json" if part == Part.JSON else "application/zip"
    return HttpResponse(read_part(release, part), content_type=content_type, headers=headers)
