from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext_lazy

from lexweave.accounts.access import Access, page
from lexweave.formats.record import MAX_NAME_LENGTH
from lexweave.ml.correlations import RELATIONS, Partner, partners_of
from lexweave.prediction.datasets import citations_in, statutes_meant
from lexweave.prediction.models import Dataset
from lexweave.statutes.labels import resolve_labels

MEANINGS = {
    "inclusive": gettext_lazy("Cited whenever this statute is, or very nearly."),
    "complementary": gettext_lazy("Cited with it more often than chance would have it."),
    "exclusive": gettext_lazy("Never cited with it, though chance alone would have put them together."),
    "neutral": gettext_lazy("Cited with it, but not clearly more often than by chance."),
}
DRAWN_PER_RELATION = 7
ROW_HEIGHT = 24


@page(Access.RESULTS)
def explorer(request: HttpRequest, pk: int) -> HttpResponse:
    dataset = get_object_or_404(Dataset, pk=pk)
    citations = citations_in(dataset)
    counts = Counter(label for case in citations for label in case).most_common()
    typed = request.GET.get("statute", "").strip()[:MAX_NAME_LENGTH] or (counts[0][0] if counts else "")
    # Of several with a typed number, the most cited is shown.
    statute, *others = statutes_meant(typed, dict(counts)) or [typed]
    partners = partners_of(statute, citations)
    groups = [(name, MEANINGS[name], [p for p in partners if p.relation == name]) for name in RELATIONS]
    context = {
        "dataset": dataset,
        "statute": statute,
        "statutes": [{"label": statute, "cited": resolve_labels([statute]).get(statute)}],
        "others": others,
        "has_uncited": dataset.cases.count() > len(citations),
        "counts": counts,
        "citing": dict(counts).get(statute, 0),
        "cases": len(citations),
        "groups": groups,
        "corners": [_corner(index, name, partners) for index, (name, _, partners) in enumerate(groups)],
    }
    return render(request, "prediction/correlations.html", context)


def _corner(corner: int, relation: str, partners: Sequence[Partner]) -> dict[str, Any]:
    """Each relation has a corner of a picture whose origin is the statute."""
    side, top = (-1, 1)[corner % 2], (-(DRAWN_PER_RELATION + 1) * ROW_HEIGHT, ROW_HEIGHT)[corner // 2]
    spokes = [
        {"partner": partner, "y": top + row * ROW_HEIGHT, "width": f"{1 + 7 * partner.confidence:.1f}"}
        for row, partner in enumerate(partners[:DRAWN_PER_RELATION], start=1)
    ]
    return {"relation": relation, "count": len(partners), "x": 170 * side, "y": top, "side": side, "spokes": spokes}
