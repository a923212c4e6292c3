"""A run as a file."""

from collections import Counter
from collections.abc import Iterator

from django.http import StreamingHttpResponse
from django.utils.translation import gettext

from lexweave.alignment import results
from lexweave.alignment.guiding import METHOD as GUIDED
from lexweave.alignment.models import Membership, Run
from lexweave.alignment.outdated import OF_UNITS, Changes, changes_to, fates_by_cluster, in_all
from lexweave.errors import InvalidInput
from lexweave.formats.spreadsheets import csv_lines, xlsx_bytes
from lexweave.pages.downloads import download, json_lines_download
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Provision
from lexweave.statutes.proper_citations import citations_of

FORMATS = ("jsonl", "csv", "xlsx")
NAMES = ("jurisdiction__key", "key", "number", "heading")
# It stands where a subject would, for the provisions that a guided run gave no tag.
NOTHING_APPLIES = "(nothing applies)"


def run_download(run: Run, format: str = "jsonl", matrix: bool = False) -> StreamingHttpResponse:
    """As a table, a row for each member of each cluster or, with `matrix`, the counts by jurisdiction."""
    if format not in FORMATS:
        raise InvalidInput(gettext("The format must be one of {formats}.").format(formats=", ".join(FORMATS)))
    if format == "jsonl":
        return json_lines_download(results.unit_rows(run), f"alignment-{run.pk}")
    changes = changes_to(run)
    sheets = {"Subjects": _matrix(run, changes) if matrix else _members(run, changes)}
    if changes:
        sheets["Changed since"] = _changes(changes)
    content = csv_lines(sheets["Subjects"]) if format == "csv" else [xlsx_bytes(sheets)]
    return download(content, f"alignment-{run.pk}-matrix" if matrix else f"alignment-{run.pk}", format)


def _members(run: Run, changes: Changes) -> Iterator[list[object]]:
    """Like the matrix, it has a column for changes only if there are any."""
    header: list[object] = ["subject", "jurisdiction", "id", "number", "heading", "score", "edition"]
    yield [*header, "changed since", "citation"] if changes else [*header, "citation"]
    citations = citations_of(list(run.units.defer("text")))
    members = Membership.objects.filter(cluster__run=run)
    ordered = members.order_by("cluster__number", "provision__jurisdiction__key", "-score")
    of_provision = (f"provision__{name}" for name in NAMES)
    for pk, *names, score, edition in ordered.values_list(
        "provision", "cluster__name", *of_provision, "score", "provision__edition__label"
    ):
        cells = [*names, round(score, 4), edition]
        if changes:
            cells.append(str(changes.fates.get(pk, "")))
        yield [*cells, str(citations[pk])]
    if run.method != GUIDED:
        return
    for pk, *names, edition in results.unplaced_units(run).in_order().values_list("pk", *NAMES, "edition__label"):
        cells = [NOTHING_APPLIES, *names, "", edition]
        if changes:
            cells.append(str(changes.fates.get(pk, "")))
        yield [*cells, str(citations[pk])]


def _matrix(run: Run, changes: Changes) -> Iterator[list[object]]:
    jurisdictions, sizes = results.jurisdictions_of(run), results.sizes_by_jurisdiction(run)
    fates, changed = OF_UNITS if changes else (), fates_by_cluster(run, changes)
    yield ["subject", *jurisdictions, *(f"{fate} since" for fate in fates)]
    for cluster in run.clusters.all():
        counts = in_all(changed[cluster.pk])
        yield [cluster.name, *(sizes[cluster.pk][key] for key in jurisdictions), *(counts[fate] for fate in fates)]
    if run.method == GUIDED and (unplaced := results.unplaced_by_jurisdiction(run)):
        pks = results.unplaced_units(run).values_list("pk", flat=True)
        counts = Counter(changes.fates[pk] for pk in pks if pk in changes.fates)
        yield [NOTHING_APPLIES, *(unplaced[key] for key in jurisdictions), *(counts[fate] for fate in fates)]


def _changes(changes: Changes) -> Iterator[list[object]]:
    yield ["jurisdiction", "id", "number", "heading", "changed since", "citation"]
    fates = dict(changes.listed())
    for chunk in chunks(fates):
        citations = citations_of(list(Provision.objects.filter(pk__in=chunk).defer("text")))
        for pk, *names in Provision.objects.filter(pk__in=chunk).in_order().values_list("pk", *NAMES):
            yield [*names, str(fates[pk]), str(citations[pk])]
