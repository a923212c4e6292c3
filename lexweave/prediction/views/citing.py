from django.http import HttpRequest
from django.template.loader import render_to_string

from lexweave.accounts.access import user_of
from lexweave.prediction.citing import LATEST_FIRST, citations_of
from lexweave.prediction.models import Case
from lexweave.statutes.models import Provision

CASES_SHOWN = 5


def panel(request: HttpRequest, provision: Provision) -> str:
    if not (provision.text and user_of(request).reads_results and (citations := citations_of(provision))):
        return ""
    # A case may cite it under several spellings, each of which has a row.
    rows = citations.certain.order_by(*LATEST_FIRST, "-case_id").values_list("case", "label")
    labels = dict(rows[: CASES_SHOWN * len(citations.labels.periods)])
    newest = list(labels)[:CASES_SHOWN]
    cases = Case.objects.select_related("dataset").defer("fact").in_bulk(newest)
    doubtful = citations.doubtful.exclude(case__in=citations.certain.values("case"))
    context = {
        "provision": provision,
        "cases": [
            (case, citations.labels.cited(labels[case.pk], case.year, case.date))
            for case in (cases[pk] for pk in newest if pk in cases)
        ],
        "certain": citations.certain.values("case").distinct().count(),
        "doubtful": doubtful.values("case").distinct().count(),
    }
    return render_to_string("prediction/citing.html", context, request) if labels or context["doubtful"] else ""
