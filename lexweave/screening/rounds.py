"""One round of ranking for a pool, and the record of what it sought. It runs on a worker."""

from importlib.metadata import version
from typing import Any

from lexweave.accounts.models import User
from lexweave.annotation.team.assignments import share_of
from lexweave.ml.screening.ranking import Ranked
from lexweave.screening.learning import Lessons, lessons_of, rank_unread
from lexweave.screening.models import Pool
from lexweave.screening.pools import locked_pool
from lexweave.statutes.models import Edition
from lexweave.statutes.selection import Selection

# For the whole pool and for each annotator's share. It is some hours of reading, should the workers be away.
DEPTH = 500
METHOD = "continuous active learning"


def rank_pool(pool: Pool, digest: str) -> None:
    project = pool.screening.project
    lessons = lessons_of(project)
    ranking = rank_unread(project, lessons, pool.jurisdiction)
    rows = _tops(pool, ranking.provisions)
    description = _description(pool, lessons, ranking.encoder)
    with locked_pool(pool):
        pool.refresh_from_db(fields=["round"])
        pool.round += 1
        pool.ranking = rows
        pool.made_from = digest
        pool.save(update_fields=["round", "ranking", "made_from"])
        latest = pool.searches.last()
        if latest is None or latest.description != description:
            pool.searches.create(first_round=pool.round, description=description)


def _tops(pool: Pool, ranked: list[Ranked]) -> list[list[Any]]:
    project = pool.screening.project

    def keys_in(selection: Selection) -> set[int]:
        return set(selection.within(pool.jurisdiction.key).provisions().values_list("pk", flat=True))

    covered = keys_in(project.selection)
    ranked = [entry for entry in ranked if entry.key in covered]
    kept = {entry.key for entry in ranked[:DEPTH]}
    assigned = project.assignments.filter(jurisdiction=pool.jurisdiction).values("annotator")
    for annotator in User.objects.filter(pk__in=assigned):
        share = keys_in(share_of(project, annotator))
        kept.update([entry.key for entry in ranked if entry.key in share][:DEPTH])
    return [
        [entry.key, rank, round(entry.score, 4), list(entry.tags)]
        for rank, entry in enumerate(ranked, 1)
        if entry.key in kept
    ]


def _description(pool: Pool, lessons: Lessons, encoder: str) -> dict[str, Any]:
    selection = pool.screening.project.selection.within(pool.jurisdiction.key)
    holding = selection.provisions().in_force().values("edition")
    editions = Edition.objects.filter(pk__in=holding).select_related("code__jurisdiction").order_by("pk")
    return {
        "method": METHOD,
        "software": f"Lexweave {version('lexweave')}",
        "uses_meaning": bool(encoder),
        "encoder": encoder,
        "parts": [part.root.key for part in selection.parts if part.root],
        "editions": [
            {
                "code": str(edition.code),
                "edition": edition.label,
                "effective": edition.effective.isoformat() if edition.effective else None,
                "source": edition.source,
                "imported_at": edition.imported_at.isoformat(timespec="seconds"),
            }
            for edition in editions
        ],
        "tags": [{"tag": name, "definition": definition} for name, definition in lessons.definitions.items()],
    }
