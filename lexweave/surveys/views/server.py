from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext

from lexweave.accounts.access import Access, page
from lexweave.pages.errors import shown_on
from lexweave.pages.forms import submitted
from lexweave.pages.revisions import revision_of
from lexweave.surveys.evidence.server import SETTINGS, remove_server, server_shown, set_server
from lexweave.surveys.forms import ServerForm
from lexweave.surveys.models import AnswerServer


@page(Access.ADMIN, "GET", "POST")
def settings(request: HttpRequest) -> HttpResponse:
    if "remove" in request.POST:
        remove_server(request.POST.get("seen"))
        return redirect("answer-server")
    stored = AnswerServer.objects.first()
    initial = model_to_dict(stored, SETTINGS) if stored else {}
    form = ServerForm(initial={**initial, "seen": revision_of(server_shown(stored))}, **submitted(request))
    if form.is_valid():
        with shown_on(form):
            messages.success(
                request, gettext("Surveys can now ask {server}.").format(server=set_server(**form.cleaned_data))
            )
            return redirect("answer-server")
    return render(request, "surveys/server.html", {"form": form, "stored": stored})
