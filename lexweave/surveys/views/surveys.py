from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from lexweave.accounts.access import Access, page, user_of
from lexweave.pages.errors import shown_on
from lexweave.pages.forms import submitted
from lexweave.pages.paging import page_of
from lexweave.pages.revisions import revision_of
from lexweave.screening.forms import finds_as_initial
from lexweave.statutes.reading import day_asked
from lexweave.surveys.cells.progress import Progress
from lexweave.surveys.editing import delete_survey, questions_shown, save_survey, survey_shown
from lexweave.surveys.evidence import orders
from lexweave.surveys.forms import SurveyForm
from lexweave.surveys.models import Survey
from lexweave.surveys.views.table import day_query


@page(Access.RESULTS)
def survey_list(request: HttpRequest) -> HttpResponse:
    surveys = page_of(request, Survey.objects.all(), 20)
    return render(
        request, "surveys/list.html", {"page": surveys, "progresses": [Progress(survey) for survey in surveys]}
    )


@page(Access.RESULTS, "GET", "POST")
def settings(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    survey, initial = Survey(), finds_as_initial(request.GET)
    if pk is not None:
        survey = get_object_or_404(Survey, pk=pk)
        initial = {name: getattr(survey, name) for name in ("name", "words_alone", "ask_server")}
        initial["screening"] = survey.screening_id or ""
        for name in ("jurisdictions", "subtrees", "tags"):
            initial[name] = sorted(getattr(survey, name).values_list("pk", flat=True))
        initial["seen"] = revision_of(survey_shown(survey))
    form = SurveyForm(user_of(request), initial=initial, **submitted(request))
    if form.is_valid():
        with shown_on(form):
            survey = save_survey(survey, **form.settings())
            if not survey.questions.filter(retired=False).exists():
                return redirect("new-question", survey.pk)
            orders.launch_search(survey, user_of(request))
            return redirect(survey)
    context: dict[str, object] = {"form": form}
    if pk is not None:
        context |= {"survey": survey, "seen": initial["seen"], "seen_questions": revision_of(questions_shown(survey))}
    return render(request, "surveys/settings.html", context)


@page(Access.RESULTS, "POST")
def search(request: HttpRequest, pk: int) -> HttpResponse:
    orders.launch_search(survey := get_object_or_404(Survey, pk=pk), user_of(request))
    return redirect(survey.get_absolute_url() + day_query(day_asked(request.GET)))


@page(Access.RESULTS, "POST")
def stop(request: HttpRequest, pk: int) -> HttpResponse:
    orders.stop_searching(survey := get_object_or_404(Survey, pk=pk))
    return redirect(survey.get_absolute_url() + day_query(day_asked(request.GET)))


@page(Access.RESULTS, "POST")
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    survey = get_object_or_404(Survey, pk=pk)
    delete_survey(survey, user_of(request), request.POST.get("seen"), request.POST.get("seen_questions"))
    return redirect("surveys")
