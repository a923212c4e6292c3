"""One subject as a file, with the text and citation of each provision."""

from collections.abc import Sequence
from itertools import groupby

from django.http import StreamingHttpResponse
from django.utils import timezone
from django.utils.translation import gettext

from lexweave.alignment.models import Cluster
from lexweave.alignment.outdated import changes_to
from lexweave.alignment.results import members_of
from lexweave.alignment.subjects.reading import Entry, entries_of
from lexweave.errors import InvalidInput
from lexweave.formats.spreadsheets import csv_lines, xlsx_bytes
from lexweave.formats.word_writing import WordDocument
from lexweave.pages.downloads import download, json_lines_download

FORMATS = ("docx", "xlsx", "csv", "jsonl")
COLUMNS = ("jurisdiction", "id", "citation", "heading", "pinpoint", "edition", "placed_by", "changed", "text")
MOST_PROVISIONS = 5000
# A workbook's cell holds 32,767 characters, so a longer text goes on in the cells to its right.
CELL_CHARACTERS = 32_000


def subject_download(cluster: Cluster, format: str = "docx") -> StreamingHttpResponse:
    if format not in FORMATS:
        raise InvalidInput(gettext("The format must be one of {formats}.").format(formats=", ".join(FORMATS)))
    if cluster.members.count() > MOST_PROVISIONS:
        raise InvalidInput(
            gettext("A subject of over {most:,} provisions cannot be exported with its text.").format(
                most=MOST_PROVISIONS
            )
        )
    members = members_of(cluster).order_by("provision__jurisdiction__key", "provision__position")
    entries = entries_of(members, changes_to(cluster.run))
    if format == "docx":
        return download([_document(cluster, entries)], cluster.subject, format)
    rows = [_row(entry) for entry in entries]
    if format == "jsonl":
        return json_lines_download(({"subject": cluster.subject, **row} for row in rows), cluster.subject)
    if format == "csv":
        return download(csv_lines([COLUMNS, *(list(row.values()) for row in rows)]), cluster.subject, format)
    table = [COLUMNS, *([*(row[name] for name in COLUMNS[:-1]), *_in_cells(row["text"])] for row in rows)]
    return download([xlsx_bytes({"Provisions": table})], cluster.subject, format)


def _row(entry: Entry) -> dict[str, str]:
    provision = entry.provision
    return {
        "jurisdiction": provision.jurisdiction.key,
        "id": provision.key,
        "citation": entry.citation,
        "heading": provision.heading,
        "pinpoint": entry.passage.pinpoint if entry.passage else "",
        "edition": provision.edition.label,
        "placed_by": str(entry.member.placed_by or ""),
        "changed": str(entry.fate or ""),
        "text": entry.words,
    }


def _in_cells(text: str) -> list[str]:
    return [text[start : start + CELL_CHARACTERS] for start in range(0, len(text), CELL_CHARACTERS)]


def _document(cluster: Cluster, entries: Sequence[Entry]) -> bytes:
    document = WordDocument(cluster.subject, "Lexweave", cluster.subject)
    document.note(
        gettext(
            "From the alignment “{run}”, on {day}. A model put each provision under this subject, unless a person is "
            "named. The texts are those of the latest loaded editions."
        ).format(run=cluster.run, day=timezone.localdate().isoformat())
    )
    for jurisdiction, group in groupby(entries, lambda entry: entry.provision.jurisdiction):
        document.heading(str(jurisdiction))
        for entry in group:
            document.heading(entry.title, level=2)
            if entry.fate:
                document.warning(entry.fate.label.capitalize())
            document.quotation(entry.words)
            notes = [f"{entry.provision.edition}."]
            if entry.passage:
                notes.append(gettext("This is a part of the section."))
            if entry.member.placed_by:
                notes.append(gettext("Placed here by {user}.").format(user=entry.member.placed_by))
            document.note(" ".join(notes))
    return document.content()
