"""Provisions as the retrieval engine reads them."""

import hashlib
from collections.abc import Collection, Iterable
from functools import cache
from typing import NamedTuple

from lexweave.ml.retrieval.documents import Document
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Code, HeadingCorrection, Provision

CONTEXT_SEPARATOR = " > "
_COLUMNS = ("pk", "parent", "code", "heading", "text")


class _Row(NamedTuple):
    pk: int
    parent: int | None
    code: int
    heading: str
    text: str


def read_documents(pks: Iterable[int]) -> dict[int, Document]:
    """The latest words of those that still exist."""
    rows = [
        _Row(*values)
        for chunk in chunks(map(int, pks))
        for values in Provision.objects.filter(pk__in=chunk).values_list(*_COLUMNS)
    ]
    return {document.key: document for document in _documents(rows)}


def documents_in(jurisdiction_pk: int) -> list[Document]:
    """The provisions in force that have text, in document order."""
    provisions = Provision.objects.filter(jurisdiction=jurisdiction_pk).in_force().exclude(text="")
    return _documents([_Row(*values) for values in provisions.order_by("position").values_list(*_COLUMNS)])


def digest_of(document: Document) -> int:
    wording = f"{document.heading}\0{document.text}".encode()
    return int.from_bytes(hashlib.blake2b(wording, digest_size=8).digest())


def _documents(rows: Collection[_Row]) -> list[Document]:
    ancestors = _ancestors(rows)
    code_names = dict(Code.objects.filter(pk__in={row.code for row in rows}).values_list("pk", "name"))
    corrected = _corrected_headings([row.pk for row in rows if not row.heading])

    @cache
    def context(code: int, parent: int | None) -> str:
        if parent not in ancestors:
            return code_names.get(code, "")
        grandparent, heading = ancestors[parent]
        above = context(code, grandparent)
        # A law's top node often repeats the name of its code.
        if not heading or heading == above:
            return above
        return above + CONTEXT_SEPARATOR + heading if above else heading

    return [
        Document(row.pk, row.heading or corrected.get(row.pk, ""), row.text, context(row.code, row.parent))
        for row in rows
    ]


def _ancestors(rows: Collection[_Row]) -> dict[int | None, tuple[int | None, str]]:
    """The parent and the heading of each, by primary key. It takes a query for each level of the tree."""
    ancestors: dict[int | None, tuple[int | None, str]] = {}
    wanted = {row.parent for row in rows if row.parent}
    while wanted:
        level = {
            pk: (parent, heading)
            for chunk in chunks(wanted)
            for pk, parent, heading in Provision.objects.filter(pk__in=chunk).values_list("pk", "parent", "heading")
        }
        ancestors.update(level.items())
        wanted = {parent for parent, _ in level.values() if parent and parent not in ancestors}
    return ancestors


def _corrected_headings(pks: Collection[int]) -> dict[int, str]:
    """A suggested heading only repeats words of its text, so only people's headings count. The latest one holds."""
    corrections = HeadingCorrection.objects.order_by("pk").values_list("provision", "heading")
    return {pk: heading for chunk in chunks(pks) for pk, heading in corrections.filter(provision__in=chunk)}
