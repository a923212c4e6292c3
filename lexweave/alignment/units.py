"""Which provisions a run aligns, and the words that stand for each."""

import random
from collections.abc import Iterable, Sequence

from django.db.models.functions import Left
from django.utils.translation import gettext

from lexweave.annotation.models import Project
from lexweave.errors import InvalidInput, NotFound
from lexweave.jobs.models import Queue
from lexweave.ml.aligners.base import Unit
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Jurisdiction, Provision
from lexweave.statutes.selection import Selection

MAX_UNITS = 200_000
# Larger runs take minutes, and would hold up the imports that share the `work` queue.
QUICK_UNITS = 1000
SAMPLED_DESCENDANTS = 300
OUTLINED_DESCENDANTS = 60
OPENING_CHARACTERS = 300
UNHEADED_CHARACTERS = 80


def choose_units(
    jurisdictions: Sequence[Jurisdiction],
    subtrees: Sequence[Provision],
    project: Project | None,
    level: str,
    tagged_only: bool,
) -> list[int]:
    """With no jurisdiction or subtree, all that the project covers; `tagged_only` keeps what it has finished."""
    if tagged_only and project is None:
        raise InvalidInput(gettext("Choose the project whose tagged provisions are to be aligned."))
    selection = (
        project.selection if project and not (jurisdictions or subtrees) else Selection.of(jurisdictions, subtrees)
    )
    provisions = selection.provisions().in_force().in_order()
    if project and tagged_only:
        provisions = provisions.filter(pk__in=project.judgments.filter(finished=True).values("provision"))
    if level:
        if not provisions.filter(level__iexact=level).exists():
            levels = ", ".join(provisions.order_by("level").values_list("level", flat=True).distinct())
            raise InvalidInput(
                gettext("No chosen provision has the level {level!r}; their levels are: {levels}.").format(
                    level=level, levels=levels
                )
            )
        provisions = provisions.filter(level__iexact=level)
    elif not tagged_only:
        provisions = provisions.exclude(text="")
    return list(provisions.values_list("pk", flat=True))


def checked_units(provision_ids: Iterable[int]) -> list[int]:
    """Each once, in their order."""
    units = list(dict.fromkeys(provision_ids))
    if not 0 < len(units) <= MAX_UNITS:
        raise InvalidInput(
            gettext("Choose between 1 and {max_units:,} provisions, not {count:,}.").format(
                max_units=MAX_UNITS, count=len(units)
            )
        )
    return units


def queue_for(units: Sequence[int]) -> Queue:
    return Queue.WORK if len(units) <= QUICK_UNITS else Queue.TRAIN


def jurisdictions_among(provision_ids: Sequence[int]) -> list[str]:
    keys = Provision.objects.values_list("jurisdiction__key", flat=True).distinct()
    return sorted({key for chunk in chunks(provision_ids) for key in keys.filter(pk__in=chunk)})


def read_units(provision_ids: Sequence[int], seed: int) -> list[Unit]:
    units, keys = {}, dict(Jurisdiction.objects.values_list("pk", "key"))
    for chunk in chunks(provision_ids):
        provisions = list(Provision.objects.filter(pk__in=chunk))
        chapters = _chapters_of(provisions)
        for provision in provisions:
            below = _sample_below(provision, seed)
            names = [heading or opening[:UNHEADED_CHARACTERS] for heading, opening in _spread(below)]
            units[provision.pk] = Unit(
                keys[provision.jurisdiction_id],
                provision.heading,
                "\n".join([provision.text, *map("\n".join, below)]),
                "\n".join([provision.text, *names]) if below else "",
                provision.parent_id or 0,
                provision.position,
                chapters.get(provision.parent_id, ""),
            )
    if len(units) < len(set(provision_ids)):
        raise NotFound(gettext("Some of these provisions were deleted with their jurisdiction."))
    return [units[pk] for pk in provision_ids]


def _chapters_of(provisions: Sequence[Provision]) -> dict[int | None, str]:
    """By parent: the heading above it, and then its own."""
    parents = Provision.objects.filter(pk__in={provision.parent_id for provision in provisions})
    rows = parents.values_list("pk", "parent__heading", "heading")
    return {pk: "\n".join(filter(None, headings)) for pk, *headings in rows}


def _sample_below(provision: Provision, seed: int) -> list[tuple[str, str]]:
    """A title has no text of its own, so the headings and openings of a bounded sample stand for it."""
    if not provision.has_children:
        return []
    below = list(provision.subtree().values_list("position", flat=True))[1:]
    positions = random.Random(f"{seed} {provision.key}").sample(below, min(len(below), SAMPLED_DESCENDANTS))
    sample = Provision.objects.in_force().filter(jurisdiction=provision.jurisdiction_id, position__in=positions)
    return list(sample.order_by("position").values_list("heading", Left("text", OPENING_CHARACTERS)))


def _spread(below: list[tuple[str, str]]) -> list[tuple[str, str]]:
    count = min(len(below), OUTLINED_DESCENDANTS)
    return [below[index * len(below) // count] for index in range(count)]
