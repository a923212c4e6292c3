from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from lexweave.accounts.access import Access, page, user_of
from lexweave.jobs.launching import launch
from lexweave.pages.errors import shown_on
from lexweave.pages.forms import submitted
from lexweave.statutes.import_forms import PasteForm
from lexweave.statutes.importing.pasting import AlreadyLoaded, Paste, paste_order
from lexweave.statutes.source_files import source_response


@page(Access.EVERY_ROLE)
def source_file(request: HttpRequest, source_pk: int) -> FileResponse:
    return source_response(source_pk)


@page(Access.ADMIN, "GET", "POST")
def paste_provision(request: HttpRequest) -> HttpResponse:
    form = PasteForm(**submitted(request), initial={"jurisdiction": request.GET.get("jurisdiction", "")})
    loaded = None
    if form.is_valid():
        with shown_on(form):
            try:
                job = launch(paste_order(Paste(**form.cleaned_data)), user_of(request))
                return redirect(f"{job.get_absolute_url()}?open")
            except AlreadyLoaded as refusal:
                loaded = refusal.provision
                raise
    return render(request, "statutes/paste.html", {"form": form, "loaded": loaded})
