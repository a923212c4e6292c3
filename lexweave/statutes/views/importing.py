from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext

from lexweave.accounts.access import Access, page, user_of
from lexweave.jobs.launching import launch
from lexweave.pages.forms import submitted
from lexweave.statutes.forms import CodeImportForm
from lexweave.statutes.importing import previewing
from lexweave.statutes.importing.previewed import OutdatedPreview
from lexweave.statutes.models import Preview
from lexweave.statutes.naming import names_after_import


@page(Access.ADMIN, "GET", "POST")
def import_code(request: HttpRequest) -> HttpResponse:
    form = CodeImportForm(**submitted(request))
    if form.is_valid():
        columns = form.columns()
        return redirect(launch(previewing.preview_order(**form.cleaned_data, columns=columns), user_of(request)))
    return render(
        request, "statutes/import.html", {"form": form, "previews": Preview.objects.only("title", "created_at")}
    )


@page(Access.ADMIN, "GET", "POST")
def preview_detail(request: HttpRequest, preview_pk: int) -> HttpResponse:
    try:
        preview = previewing.waiting_preview(preview_pk)
        if "preview" in request.POST:
            return redirect(previewing.read_again(preview, user_of(request)))
        if request.method == "POST":
            # The page then says what has changed, and offers to read the files again.
            with suppress(OutdatedPreview):
                return redirect(previewing.commit(preview, user_of(request)))
    except previewing.UsedPreview as used:
        return explain_used(request, used)
    names = names_after_import([found["jurisdiction"] for found in preview.found.get("jurisdictions", [])])
    outdated = [names.get(key, key) for key in previewing.outdated_jurisdictions(preview)]
    context = {"preview": preview, "found": preview.found, "outdated": outdated, "names_by_key": names}
    context["shares"] = list(_shares(preview.found["words"])) if preview.found.get("words") else []
    return render(request, "statutes/preview.html", context)


def _shares(words: dict[str, Any]) -> Iterator[tuple[str, int, float, bool]]:
    """The rows of their table: a label, a count, a share, and whether it is one reason for leaving words out."""
    for name, label in [
        ("law", gettext("Law")),
        ("notes", gettext("Kept notes")),
        ("left_out", gettext("Words left out")),
    ]:
        yield label, words[name], words[name] / words["total"], False
    # PostgreSQL does not keep the order of keys.
    for reason, count in Counter(words["left_out_by_reason"]).most_common():
        yield reason, count, count / words["total"], True


@page(Access.ADMIN, "POST")
def discard(request: HttpRequest, preview_pk: int) -> HttpResponse:
    try:
        previewing.discard(previewing.waiting_preview(preview_pk))
    except previewing.UsedPreview as used:
        return explain_used(request, used)
    return redirect("import-code")


def explain_used(request: HttpRequest, used: previewing.UsedPreview) -> HttpResponse:
    context = {"explanation": str(used), "job": used.job}
    return render(request, "statutes/preview_used.html", context, status=409 if request.method == "POST" else 200)
