"""A survey's table, of its latest answers or of a day."""

from datetime import date

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from lexweave.accounts.access import Access, page, user_of
from lexweave.pages.paging import page_of
from lexweave.statutes.reading import day_asked
from lexweave.surveys.cells.entries import METHODS
from lexweave.surveys.cells.grid import Grid
from lexweave.surveys.cells.progress import Progress
from lexweave.surveys.evidence import orders
from lexweave.surveys.evidence.records import standings
from lexweave.surveys.models import Draft, Survey
from lexweave.surveys.questions import question_revision

# With fifty jurisdictions a browser takes seconds to lay out many more.
QUESTIONS_ON_A_PAGE = 25


@page(Access.RESULTS)
def table(request: HttpRequest, pk: int) -> HttpResponse:
    survey = get_object_or_404(Survey, pk=pk)
    as_of = day_asked(request.GET)
    progress = Progress(survey, as_of)
    questions = page_of(request, progress.questions, QUESTIONS_ON_A_PAGE)
    grid = Grid(survey, list(questions), as_of=as_of)
    grid.records = progress.records
    drafts = Draft.objects.filter(user=user_of(request), as_coder=False, cell__question__survey=survey)
    context = {
        "survey": survey,
        "as_of": as_of,
        "day_query": day_query(as_of),
        "grid": grid,
        "page": questions,
        "job": (job := orders.current_job(survey)),
        "busy": job is not None and not job.finished,
        "counts": progress.counts,
        "first_open": progress.first_open,
        "waiting": sum(cell.is_waiting for cell in progress.cells),
        "outdated": sum(cell.is_outdated for cell in progress.cells),
        "has_fallen_back": progress.has_fallen_back,
        "retired": [(question, question_revision(question)) for question in survey.questions.filter(retired=True)],
        "drafted": set(drafts.values_list("cell", flat=True)),
        "records": [
            (METHODS.get(record.method, record.method), record)
            for record in standings(progress.records, progress.questions)
        ],
    }
    return render(request, "surveys/table.html", context)


def day_query(as_of: date | None) -> str:
    return f"?as_of={as_of.isoformat()}" if as_of else ""
