"""Keeping the PDFs that law was read from, and the page on which each provision begins."""

import hashlib
import posixpath
from collections.abc import Mapping, Sequence

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from lexweave.formats.provisions import ProvisionRow
from lexweave.jobs.batches import write_in_batches
from lexweave.statutes import bulk
from lexweave.statutes.importing.planning import Paged, Plan
from lexweave.statutes.importing.state import Words
from lexweave.statutes.models import Jurisdiction, SourceFile, SourcePage, Wording


def write_source_pages(plan: Plan, contents: Mapping[str, bytes]) -> None:
    """After the import's transaction. `contents` are the files that have pages, by name."""
    files = {
        name: _kept(plan.jurisdiction, name, contents[name])
        for name in dict.fromkeys(paged.row.file for paged in plan.pages)
        if name in contents
    }
    columns = ["provision_id", "edition_id", "file_id", "page", "digest"]

    def write(pages: Sequence[Paged]) -> None:
        stored = SourcePage.objects.filter(provision__in=[paged.provision.pk for paged in pages])
        rows = {
            (provision.pk, edition.pk, files[row.file].pk, row.page, digest_of(row)): None
            for provision, edition, row in pages
        }
        known = set(stored.values_list(*columns))
        bulk.insert(SourcePage, columns, [row for row in rows if row not in known])

    write_in_batches([paged for paged in plan.pages if paged.row.file in files], write)


def _kept(jurisdiction: Jurisdiction, name: str, content: bytes) -> SourceFile:
    """The row comes first, so that the deletion of another jurisdiction with the same file spares it."""
    file, _ = SourceFile.objects.get_or_create(
        jurisdiction=jurisdiction,
        sha256=hashlib.sha256(content).hexdigest(),
        defaults={"name": posixpath.basename(name)},
    )
    if default_storage.exists(file.stored):
        if default_storage.size(file.stored) == len(content):
            return file
        # A process was killed while it wrote this.
        default_storage.delete(file.stored)
    # Another import may be writing the same content, and the storage then makes up a second name.
    if (saved := default_storage.save(file.stored, ContentFile(content))) != file.stored:
        default_storage.delete(saved)
    return file


def digest_of(worded: ProvisionRow | Wording) -> str:
    return Words(worded.level, worded.number, worded.heading, worded.text).as_seen.digest
