from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.html import escape
from django.utils.translation import gettext, gettext_lazy

from lexweave.accounts.access import Access, page, user_of
from lexweave.ml.evidence.chat import METHOD
from lexweave.pages.errors import shown_on
from lexweave.pages.forms import submitted
from lexweave.surveys.cells.entries import METHODS
from lexweave.surveys.evidence.server import chat_server
from lexweave.surveys.models import Survey
from lexweave.surveys.proposers.orders import DEFAULT_LIMIT, MAX_LIMIT, launch_scoring, record_rows, scorings_of

LISTED_SCORES = 10


class ScoreForm(forms.Form):
    proposer = forms.ChoiceField(label=gettext_lazy("Proposer"))
    limit = forms.IntegerField(
        label=gettext_lazy("Cells at most"), initial=DEFAULT_LIMIT, min_value=1, max_value=MAX_LIMIT
    )

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        server = chat_server()
        offered = [(method, gettext(name)) for method, name in METHODS.items() if server or method != METHOD]
        self.fields["proposer"].choices = offered  # type: ignore[attr-defined]
        if server:
            warning = gettext("Scoring the answer server sends questions and evidence to {server}.")
            self.fields["proposer"].help_text = escape(warning.format(server=server.name))


@page(Access.RESULTS, "GET", "POST")
def proposers(request: HttpRequest, pk: int) -> HttpResponse:
    survey = get_object_or_404(Survey, pk=pk)
    form = ScoreForm(**submitted(request))
    if form.is_valid():
        with shown_on(form):
            return redirect(launch_scoring(survey, user_of(request), **form.cleaned_data))
    context = {
        "survey": survey,
        "form": form,
        "records": [(_name(row["proposer"]), row) for row in record_rows(survey)],
        "scores": [(_name(job.params["proposer"]), job) for job in scorings_of(survey)[:LISTED_SCORES]],
    }
    return render(request, "surveys/proposers.html", context)


def _name(method: str) -> str:
    return gettext(METHODS.get(method, method))
