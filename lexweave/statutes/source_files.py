"""Opening the PDF that a provision was read from."""

from collections.abc import Iterable

from django.core.files.storage import default_storage
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext

from lexweave.errors import NotFound
from lexweave.statutes.importing.source_pages import digest_of
from lexweave.statutes.models import Provision, SourceFile, SourcePage, Wording

# A browser's own viewer is an embedded object with inline styles. Nothing else may run or load.
PDF_POLICY = "default-src 'none'; object-src 'self'; style-src 'unsafe-inline'; frame-ancestors 'none'"


def source_page_of(provision: Provision, wording: Wording | None = None) -> SourcePage | None:
    """In the latest file that has these very words. For another day, the latest that had begun by then."""
    pages = provision.source_pages.filter(digest=digest_of(wording or provision))
    if provision.past:
        pages = pages.filter(edition__starts__lte=provision.past.day)
    return pages.select_related("file").order_by("edition__starts", "pk").last()


def discard_unused(files: Iterable[SourceFile]) -> None:
    """For the files of a jurisdiction that has been deleted."""
    for file in files:
        if not SourceFile.objects.filter(sha256=file.sha256).exists():
            default_storage.delete(file.stored)


def source_response(pk: int) -> FileResponse:
    file = get_object_or_404(SourceFile, pk=pk)
    if not default_storage.exists(file.stored):
        raise NotFound(gettext("The file store has lost {name}. Import it again.").format(name=file.name))
    name = "".join(filter(str.isprintable, file.name.removesuffix(".gz")))
    # Whatever it was called and whatever else it holds, a browser must take it for a PDF.
    filename = name if name.lower().endswith(".pdf") else f"{name}.pdf"
    response = FileResponse(default_storage.open(file.stored), content_type="application/pdf", filename=filename)
    response["Content-Security-Policy"] = PDF_POLICY
    response["X-Content-Type-Options"] = "nosniff"
    response["Cache-Control"] = "private"
    return response
