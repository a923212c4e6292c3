from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext

from lexweave.accounts.access import user_of
from lexweave.errors import InvalidInput
from lexweave.pages.errors import shown_on
from lexweave.pages.forms import submitted
from lexweave.statutes.models import Jurisdiction
from lexweave.statutes.proper_citations import citations_of
from lexweave.surveys.answering.desks import Desk
from lexweave.surveys.answering.form import REDRAW, AnswerForm
from lexweave.surveys.answering.law import opened, other_evidence
from lexweave.surveys.answering.progress import Line, lines_of, neighbours
from lexweave.surveys.answering.sheet import Sheet, day_in
from lexweave.surveys.cells.drafts import OtherDraft, discard_draft
from lexweave.surveys.models import Action

SOUGHT_AS_CARDS, SOUGHT_IN_PANE = 6, 20


def by_question(request: HttpRequest, pk: int, cell_pk: int, desk_class: type[Desk]) -> HttpResponse:
    desk = desk_class(pk, user_of(request))
    sheet, page_url = _sheet(request, desk, cell_pk), desk.cell_url(cell_pk)
    if following := _after_post(request, sheet, f"{page_url}?"):
        return redirect(following)
    lines = lines_of(desk, desk.jurisdictions)
    around = neighbours(lines, cell_pk)
    if sheet.is_saved:
        done = desk.jurisdiction_url(sheet.cell.jurisdiction_id) if desk.is_coder else desk.survey
        return redirect(desk.cell_url(around.next_open.cell_pk) if around.next_open else done)
    urls = {name: line and desk.cell_url(line.cell_pk) for name, line in around._asdict().items()}
    applies = all(line.applies for line in lines if line.cell_pk == cell_pk)
    context = {"around": urls, "applies": applies, "page_url": page_url, "period_url": f"{page_url}?as_of="}
    return _drawn(request, "surveys/review.html", sheet, context)


def by_jurisdiction(request: HttpRequest, pk: int, jurisdiction_pk: int, desk_class: type[Desk]) -> HttpResponse:
    desk = desk_class(pk, user_of(request))
    jurisdiction, url = _jurisdiction_or_404(desk, jurisdiction_pk), desk.jurisdiction_url(jurisdiction_pk)
    lines = lines_of(desk, [jurisdiction])
    context: dict[str, Any] = {"desk": desk, "survey": desk.survey, "jurisdiction": jurisdiction}
    if not lines:
        return render(request, "surveys/answering/jurisdiction.html", context | {"jurisdiction_url": url})
    current = _line_asked_for(request, lines)
    sheet, page_url = _sheet(request, desk, current.cell_pk), f"{url}?cell={current.cell_pk}"
    if following := _after_post(request, sheet, f"{page_url}&"):
        return redirect(following)
    if sheet.is_saved:
        shown = [line for line in lines_of(desk, [jurisdiction]) if line.applies or line.cell_pk == current.cell_pk]
        return redirect(f"{url}?cell={(neighbours(shown, current.cell_pk).next_open or current).cell_pk}")
    drafted = set(desk.drafts.filter(cell__jurisdiction=jurisdiction).values_list("cell", flat=True))
    listed = [line for line in lines if line.applies or line is current or line.cell_pk in drafted]
    around = neighbours(listed, current.cell_pk)
    context |= {
        "lines": listed,
        "applies": current.applies,
        "drafted": drafted,
        "answered": sum(bool(line.applies) and not line.is_open for line in lines),
        "applying": sum(bool(line.applies) for line in lines),
        "not_applicable": sum(line.applies is False for line in lines),
        "around": {name: line and f"{url}?cell={line.cell_pk}" for name, line in around._asdict().items()},
        "page_url": page_url,
        "period_url": f"{page_url}&as_of=",
    }
    return _drawn(request, "surveys/answering/jurisdiction.html", sheet, context)


def find(request: HttpRequest, pk: int, cell_pk: int, desk_class: type[Desk]) -> HttpResponse:
    jurisdiction = desk_class(pk, user_of(request)).cell_or_404(cell_pk).jurisdiction
    day = day_in(request.GET.get("day", ""))
    found, notices = other_evidence(jurisdiction, request.GET.get("q", ""), day, SOUGHT_AS_CARDS)
    citations = citations_of([offer.provision for offer in found])
    return render(request, "surveys/found.html", {"offers": found, "notices": notices, "citations": citations})


def law_pane(request: HttpRequest, pk: int, jurisdiction_pk: int, desk_class: type[Desk]) -> HttpResponse:
    jurisdiction = _jurisdiction_or_404(desk_class(pk, user_of(request)), jurisdiction_pk)
    day, asked = day_in(request.GET.get("day", "")), request.GET.get("provision", "")
    context: dict[str, Any] = {"jurisdiction": jurisdiction, "day": day, "quote": request.GET.get("quote", "")}
    if typed := request.GET.get("q", "").strip():
        found, notices = other_evidence(jurisdiction, typed, day, SOUGHT_IN_PANE)
        context |= {"notices": notices, "hits": found}
        if len(found) == 1:
            context |= {"hits": [], "quote": found[0].quote, "pinpoint": found[0].pinpoint}
            context |= opened(jurisdiction, found[0].provision.pk, day)
    else:
        context |= opened(jurisdiction, int(asked) if asked.isdecimal() and len(asked) < 19 else None, day)
    cited = [hit.provision for hit in context.get("hits", [])]
    context["citations"] = citations_of([context["provision"]] if "provision" in context else cited)
    return render(request, "surveys/answering/law.html", context)


def _jurisdiction_or_404(desk: Desk, jurisdiction_pk: int) -> Jurisdiction:
    for jurisdiction in desk.jurisdictions:
        if jurisdiction.pk == jurisdiction_pk:
            return jurisdiction
    raise Http404


def _line_asked_for(request: HttpRequest, lines: list[Line]) -> Line:
    """An answer is never saved to another question than the one that its form names."""
    if "cell" not in request.GET:
        if request.method == "POST":
            raise InvalidInput(gettext("This form names no question."))
        return next((line for line in lines if line.is_open and line.applies), lines[0])
    for line in lines:
        if str(line.cell_pk) == request.GET.get("cell"):
            return line
    raise Http404


def _sheet(request: HttpRequest, desk: Desk, cell_pk: int) -> Sheet:
    return Sheet(desk, desk.cell_or_404(cell_pk), AnswerForm(**submitted(request)), request.GET.get("as_of", ""))


def _after_post(request: HttpRequest, sheet: Sheet, url: str) -> str | None:
    """Saves or discards. It gives the address to go to if there is more to do in this cell. `url` ends in ? or &."""
    desk = sheet.desk
    cell = sheet.cell
    form = sheet.form
    if "discard" in request.POST:
        try:
            discard_draft(cell, desk.user, request.POST["discard"], desk.is_coder)
        except OtherDraft:
            told = gettext(
                "Your draft was saved anew, perhaps in another tab or on another device, so it was not discarded."
            )
            messages.warning(request, told)
        return url[:-1]
    if not form.is_valid() or (action := form.cleaned_data["action"]) == REDRAW:
        return None
    with shown_on(form):
        desk.save(cell, action, **form.fields_to_save(cell.question, cell.jurisdiction, sheet.shown))
        named = f"“{cell.question}” ({cell.jurisdiction})"
        saved = gettext("Saved: {cell}, {latest}.").format(cell=named, latest=desk.history(cell).first())
        messages.success(request, saved)
        sheet.is_saved = True
        if action == Action.REOPENED:
            return f"{url}as_of={sheet.period}" if len(sheet.periods) > 1 else url[:-1]
        if still_open := next((period for period in desk.periods(cell) if period.given is None), None):
            return f"{url}as_of={still_open.first_day.isoformat()}"
    return None


def _drawn(request: HttpRequest, template: str, sheet: Sheet, context: dict[str, Any]) -> HttpResponse:
    if sheet.form.errors:
        # The refusal may be of a change that was made after the cell was read.
        sheet = Sheet(sheet.desk, sheet.desk.cell_or_404(sheet.cell.pk), sheet.form, "")
    response = render(request, template, sheet.context() | context)
    if sheet.form.is_bound:
        # By this the page knows to keep its draft.
        response["X-Lexweave-Refused"] = "true"
    return response
