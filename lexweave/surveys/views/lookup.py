"""Finding the cell that a reviewer's request names."""

from django.shortcuts import get_object_or_404

from lexweave.surveys.models import Cell, Survey


def cell_or_404(pk: int, cell_pk: int) -> Cell:
    jurisdictions = get_object_or_404(Survey, pk=pk).selection.jurisdictions
    cells = Cell.objects.select_related("question__survey", "jurisdiction", "latest")
    return get_object_or_404(cells, question__survey=pk, jurisdiction__in=jurisdictions, pk=cell_pk)
