from django.http import HttpRequest, HttpResponse, QueryDict, StreamingHttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone

from lexweave.accounts.access import Access, page
from lexweave.pages.downloads import download
from lexweave.surveys.cells.grid import Grid
from lexweave.surveys.maps.adoption import Adoption
from lexweave.surveys.maps.data import change_days
from lexweave.surveys.maps.drawing import draw
from lexweave.surveys.maps.forms import FigureForm, MapForm
from lexweave.surveys.maps.live import Chart, figure_file, map_data, question_data
from lexweave.surveys.models import Question, Survey
from lexweave.surveys.views.questions import question_or_404


@page(Access.RESULTS)
def question_page(request: HttpRequest, pk: int, question_pk: int) -> HttpResponse:
    question = question_or_404(pk, question_pk)
    form = MapForm(request.GET, question)
    chosen = form.chosen()
    day = chosen["as_of"]
    grid = Grid(question.survey, [question], quotes=True, as_of=day, all_periods=True)
    data = question_data(grid, chosen["option"], chosen["colours"], links=True)
    entries = grid.column(question)
    adoption = Adoption(data, timezone.localdate())
    changes = change_days(data.history)
    context = {
        "survey": question.survey,
        "question": question,
        "form": form,
        "as_of": day,
        "entries": entries,
        "figure": draw(data, chosen["style"]),
        "adoption": adoption,
        "chart": adoption.chart(),
        "earlier": max((change for change in changes if not day or change < day), default=None),
        "later": min((change for change in changes if day and change > day), default=None),
        "first_open": next((entry.cell for entry in entries if entry.is_open), None),
    }
    return render(request, "surveys/question.html", context)


@page(Access.RESULTS)
def report(request: HttpRequest, pk: int) -> HttpResponse:
    survey = get_object_or_404(Survey, pk=pk)
    form = MapForm(request.GET)
    chosen = form.chosen()
    grid = Grid(survey, quotes=True, as_of=chosen["as_of"])
    parts = [
        (question, draw(map_data(grid, question), chosen["style"]), grid.column(question))
        for question in grid.questions
    ]
    return render(request, "surveys/report.html", {"survey": survey, "grid": grid, "parts": parts, "form": form})


@page(Access.RESULTS)
def download_figure(request: HttpRequest, pk: int, question_pk: int) -> StreamingHttpResponse:
    return figure_download(question_or_404(pk, question_pk), request.GET)


def figure_download(question: Question, query: QueryDict) -> StreamingHttpResponse:
    chosen = FigureForm(query).chosen()
    detail = (chosen["as_of"] or "") if chosen["chart"] == Chart.MAP else chosen["chart"]
    name = f"{question.key} {chosen['option']} {detail}"
    return download([figure_file(question, **chosen)], name, chosen["file_type"])
