from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from lexweave.accounts.access import Access, page, user_of
from lexweave.alignment.aligning import repeated_order, selection_order
from lexweave.alignment.forms import AlignmentForm, SuggestionForm
from lexweave.alignment.guiding import suggestion_order
from lexweave.alignment.models import Run
from lexweave.jobs.launching import launch
from lexweave.pages.errors import shown_on
from lexweave.pages.forms import submitted
from lexweave.screening.forms import finds_as_initial


@page(Access.ADMIN, "GET", "POST")
def new_run(request: HttpRequest) -> HttpResponse:
    initial = {name: request.GET.get(name) for name in ("project", "guide")} | finds_as_initial(request.GET)
    form = AlignmentForm(initial=initial, **submitted(request))
    if form.is_valid():
        with shown_on(form):
            return redirect(launch(selection_order(**form.cleaned_data), user_of(request)))
    return render(request, "alignment/new.html", {"form": form})


@page(Access.ADMIN, "GET", "POST")
def suggest(request: HttpRequest) -> HttpResponse:
    form = SuggestionForm(initial=request.GET.dict(), **submitted(request))
    if form.is_valid():
        with shown_on(form):
            return redirect(launch(suggestion_order(**form.cleaned_data), user_of(request)))
    return render(request, "alignment/suggest.html", {"form": form})


@page(Access.ADMIN, "POST")
def repeat(request: HttpRequest, pk: int) -> HttpResponse:
    return redirect(launch(repeated_order(get_object_or_404(Run, pk=pk)), user_of(request)))
