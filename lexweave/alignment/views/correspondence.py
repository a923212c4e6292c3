from functools import partial

from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext

from lexweave.accounts.access import Access, page, user_of
from lexweave.alignment.correspondence.cells import Sheet
from lexweave.alignment.correspondence.correcting import correct_cell, shown_of_cell
from lexweave.alignment.correspondence.exporting import table_download
from lexweave.alignment.correspondence.forms import CellForm, TableForm
from lexweave.alignment.correspondence.making import delete_table, make_table, match_again
from lexweave.alignment.correspondence.ribbons import drawing_of
from lexweave.alignment.models import CorrespondenceTable, TableColumn
from lexweave.errors import InvalidInput
from lexweave.jobs.launching import launch
from lexweave.pages.errors import shown_on
from lexweave.pages.forms import submitted
from lexweave.pages.paging import page_of
from lexweave.pages.revisions import revision_of
from lexweave.statutes.forms import SelectionForm
from lexweave.statutes.models import Provision
from lexweave.statutes.proper_citations import citations_of
from lexweave.statutes.selection import Selection

CELLS_PER_PAGE, FEWEST_ROWS = 600, 10


def _table(pk: int) -> CorrespondenceTable:
    return get_object_or_404(CorrespondenceTable.objects.select_related("job", "jurisdiction", "root"), pk=pk)


def _column(pk: int, column_pk: int) -> TableColumn:
    return get_object_or_404(TableColumn.objects.select_related("table__job"), table=pk, pk=column_pk)


@page(Access.RESULTS)
def table_list(request: HttpRequest) -> HttpResponse:
    tables = CorrespondenceTable.objects.select_related("created_by").prefetch_related("columns__jurisdiction")
    return render(request, "alignment/correspondence/list.html", {"page": page_of(request, tables)})


@page(Access.RESULTS, "GET", "POST")
def new_table(request: HttpRequest) -> HttpResponse:
    """The rows are chosen first, and stay in the address while the columns are."""
    rows = SelectionForm(request.GET or None)
    base = _one_part(rows)
    if base is None:
        return render(request, "alignment/correspondence/choose_rows.html", {"form": rows})
    form, user = TableForm(**submitted(request)), user_of(request)
    if form.is_valid():
        with shown_on(form):
            start = partial(launch, user=user)
            return redirect(make_table(base, form.selection(), user, start, form.cleaned_data["name"]))
    return render(request, "alignment/correspondence/choose_columns.html", {"form": form, "base": base.parts[0]})


def _one_part(form: SelectionForm) -> Selection | None:
    if form.is_valid():
        with shown_on(form):
            if len((selection := form.selection()).parts) > 1:
                raise InvalidInput(gettext("Choose exactly one chapter or act for the rows."))
            return selection
    return None


@page(Access.RESULTS)
def table_detail(request: HttpRequest, pk: int) -> HttpResponse:
    sheet = Sheet(_table(pk))
    rows = page_of(request, sheet.rows(), max(CELLS_PER_PAGE // max(len(sheet.columns), 1), FEWEST_ROWS))
    context = {"table": sheet.table, "sheet": sheet, "page": rows}
    return render(request, "alignment/correspondence/table.html", context)


@page(Access.RESULTS)
def ribbons(request: HttpRequest, pk: int, column_pk: int) -> HttpResponse:
    column = _column(pk, column_pk)
    sheet = Sheet(column.table, [column])
    context = {
        "table": column.table,
        "sheet": sheet,
        "column": column,
        "drawing": drawing_of(sheet, column),
        "unmatched": sheet.unmatched(column),
    }
    return render(request, "alignment/correspondence/ribbons.html", context)


@page(Access.RESULTS, "GET", "POST")
def cell(request: HttpRequest, pk: int, column_pk: int, provision_pk: int) -> HttpResponse:
    column = _column(pk, column_pk)
    # Taken first, so that a correction which comes while the page is drawn makes its form stale.
    seen = revision_of(shown_of_cell(column, provision_pk))
    sheet = Sheet(column.table, [column])
    if (shown := sheet.cells[column].get(provision_pk)) is None:
        raise Http404
    form = CellForm(initial={"seen": seen, "note": shown.correction and shown.correction.note}, **submitted(request))
    ticked = [found.provision.pk for found in shown.counterparts]
    later = sheet.sections[sheet.sections.index(shown.section) + 1 :]
    if form.is_valid():
        with shown_on(form):
            correct_cell(column, provision_pk, user=user_of(request), **form.cleaned_data)
            if "next" in request.POST and later:
                return redirect("correspondence-cell", pk, column_pk, later[0].pk)
            return redirect(_address_of_cell(column, len(sheet.sections) - len(later) - 1, provision_pk))
    if form.is_bound:
        ticked = form.cleaned_data.get("counterparts", [])
    likeness = dict(shown.match.nearest) if shown.match else {}
    offered = sheet.sections_of(column)
    first = [section for section in offered if section.pk in likeness or section.pk in ticked]
    full = Provision.objects.in_bulk([provision_pk, *(section.pk for section in first)])
    first.sort(key=lambda section: (section.pk not in ticked, -likeness.get(section.pk, 0)))
    context = {
        "table": column.table,
        "column": column,
        "cell": shown,
        "section": full[provision_pk],
        "citations": citations_of([shown.section]),
        "nearest": [(full[section.pk], likeness.get(section.pk)) for section in first],
        "others": [section for section in offered if section.pk not in full],
        "ticked": ticked,
        "form": form,
        "has_next": bool(later),
        "history": column.corrections.filter(provision=provision_pk).select_related("made_by").order_by("-pk"),
    }
    return render(request, "alignment/correspondence/cell.html", context)


def _address_of_cell(column: TableColumn, index: int, section: int) -> str:
    table = column.table
    number = index // max(CELLS_PER_PAGE // table.columns.count(), FEWEST_ROWS) + 1
    return f"{table.get_absolute_url()}?page={number}#cell-{column.pk}-{section}"


@page(Access.RESULTS)
def download_table(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    table = _table(pk)
    column = next((each for each in table.columns.all() if str(each.pk) == request.GET.get("column")), None)
    return table_download(table, request.GET.get("format", "xlsx"), column)


@page(Access.RESULTS, "POST")
def rematch(request: HttpRequest, pk: int) -> HttpResponse:
    return redirect(match_again(_table(pk), partial(launch, user=user_of(request))))


@page(Access.RESULTS, "POST")
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    delete_table(_table(pk), user_of(request))
    return redirect("correspondences")
