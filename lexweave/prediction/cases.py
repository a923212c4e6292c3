"""Finding single cases."""

from django.db.models import Q, QuerySet
from django.utils.translation import gettext

from lexweave.errors import NotFound
from lexweave.pages.revisions import Shown
from lexweave.prediction.models import Case, Dataset


def find_case(dataset: Dataset, key: str) -> Case:
    if case := dataset.cases.filter(key=key).first():
        return case
    raise NotFound(gettext("{dataset} has no case {key!r}.").format(dataset=dataset, key=key))


def fresh_case(case: Case) -> Case:
    if fresh := Case.objects.select_related("dataset").filter(pk=case.pk).first():
        return fresh
    raise NotFound(gettext("This case was deleted meanwhile."))


def cases_with_facts(fact: str) -> QuerySet[Case]:
    """This reads every case, so call it before a transaction. Its result is quick, and finds later shares too."""
    found = list(Case.objects.filter(fact=fact).values_list("pk", flat=True))
    shared = Case.objects.filter(added_by__isnull=False).values("pk")
    return Case.objects.filter(Q(pk__in=found) | Q(pk__in=shared), fact=fact).order_by("pk")


def stored_labels(cases: QuerySet[Case]) -> frozenset[str]:
    return frozenset(label for labels in cases.values_list("statutes", flat=True).iterator() for label in labels)


def shown_of(case: Case | None) -> Shown:
    """None is a prediction that is no training case."""
    return {
        gettext("Data set"): case and case.dataset.name,
        gettext("Statutes"): case and case.statutes,
        gettext("Charges"): case and case.charges,
        gettext("Year"): case and case.year,
        gettext("Date"): case and case.date and case.date.isoformat(),
        gettext("Facts"): case and case.fact,
    }
