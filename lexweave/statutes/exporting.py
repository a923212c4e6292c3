"""A jurisdiction's provisions as the rows that an import takes."""

from collections.abc import Iterator
from datetime import date
from typing import Any

from django.http import StreamingHttpResponse

from lexweave.pages.downloads import json_lines_download
from lexweave.statutes.as_of import WORDS, LawOnDay, day_in_force
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Jurisdiction, Provision


def export_code(jurisdiction: Jurisdiction, as_of: date | None = None) -> Iterator[dict[str, object]]:
    """The law in force, in document order."""
    day = day_in_force(as_of, [jurisdiction])
    for code, key, parent, *words in _on_day(jurisdiction, day) if day else _latest(jurisdiction):
        yield {
            "jurisdiction": jurisdiction.key,
            **({"code": code} if code else {}),
            "id": key,
            "parent": parent,
            **dict(zip(WORDS, words, strict=True)),
        }


def code_download(jurisdiction: Jurisdiction, as_of: date | None) -> StreamingHttpResponse:
    name = f"{jurisdiction.key} {as_of.isoformat()}" if as_of else jurisdiction.key
    return json_lines_download(export_code(jurisdiction, as_of), name)


def _latest(jurisdiction: Jurisdiction) -> Iterator[tuple[Any, ...]]:
    in_force = jurisdiction.provisions.filter(repealed=False).order_by("position")
    return in_force.values_list("code__name", "key", "parent__key", *WORDS).iterator()


def _on_day(jurisdiction: Jurisdiction, day: date) -> Iterator[tuple[Any, ...]]:
    law, codes = LawOnDay(day), dict(jurisdiction.codes.values_list("pk", "name"))
    tree, keys = law.tree(jurisdiction.pk), dict[int | None, str]()
    for chunk in chunks(tree.order):
        for provision in law.fetch(chunk, Provision.objects.all()):
            keys[provision.pk] = provision.key
            if not provision.repealed:
                words = (getattr(provision, name) for name in WORDS)
                yield codes[provision.code_id], provision.key, keys.get(tree.parents[provision.pk]), *words
