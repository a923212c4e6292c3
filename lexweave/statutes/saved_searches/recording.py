"""Running a saved search, and keeping what it found."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import TypedDict

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.errors import Conflict, NotFound
from lexweave.statutes.as_of import LawOnDay
from lexweave.statutes.lookup import chunks, find_jurisdiction
from lexweave.statutes.models import Edition, Jurisdiction, Provision, SavedSearch, SearchRun
from lexweave.statutes.proper_citations import citations_of
from lexweave.statutes.saved_searches.comparing import Change, RecordedHit, compared
from lexweave.statutes.search.finding import Results, filtered, search


class SearchedEdition(TypedDict):
    jurisdiction: str
    code: str
    edition: str
    # Empty where the day is not known.
    effective: str
    source: str
    imported_at: str
    # The last of its code. An earlier one still supplies whatever no later one has replaced.
    is_latest: bool


@dataclass(frozen=True)
class Found:
    # The revision of each jurisdiction that was searched, by its key.
    revisions: dict[str, int]
    day: date
    editions: list[SearchedEdition]
    hits: list[RecordedHit]
    is_complete: bool


def run_saved(saved: SavedSearch, user: User) -> SearchRun:
    return record(saved, user, find_hits(saved, user))


def find_hits(saved: SavedSearch, user: User) -> Found:
    """This is the slow part, and takes no lock."""
    chosen = [find_jurisdiction(key) for key in saved.jurisdictions]
    searched = chosen or list(Jurisdiction.objects.all())
    # Whatever the index still lacks would be recorded as gone.
    if waiting := [str(law) for law in searched if law.indexed_revision != law.revision]:
        message = gettext("Not all of {jurisdictions} can be found yet, so no run was recorded. Try again later.")
        raise Conflict(message.format(jurisdictions=", ".join(waiting)))
    within = Provision.objects.filter(pk=saved.within_pk).first() if saved.within_pk else None
    if saved.within_pk and within is None:
        raise NotFound(gettext("The part of the code that this search is confined to has been deleted."))
    results = search(saved.query, searched, within, filtered(user, saved.filters), saved.as_of)
    return Found(
        {jurisdiction.key: jurisdiction.revision for jurisdiction in searched},
        results.day or timezone.localdate(),
        _editions(searched, results.day),
        list(_hits(results)),
        results.is_complete,
    )


@transaction.atomic
def record(saved: SavedSearch, user: User, found: Found) -> SearchRun:
    # Two runs at once get their numbers, and are compared, one after the other.
    if not SavedSearch.objects.visible_to(user).select_for_update(of=["self"]).filter(pk=saved.pk).first():
        raise NotFound(gettext("There is no such saved search."))
    if dict(Jurisdiction.objects.filter(key__in=found.revisions).values_list("key", "revision")) != found.revisions:
        raise Conflict(gettext("An import changed the law during the search, so no run was recorded. Try again."))
    last = saved.runs.last()
    hits = compared(found.hits, found.is_complete, last.hits, last.is_complete) if last else found.hits
    counts = Counter(hit["change"] for hit in hits)
    return saved.runs.create(
        number=last.number + 1 if last else 1,
        run_by=user.username,
        day=found.day,
        jurisdictions=list(found.revisions),
        editions=found.editions,
        count=len(found.hits),
        is_complete=found.is_complete,
        changes={change: counts[change] for change in Change.values},
        hits=hits,
    )


def _editions(jurisdictions: Sequence[Jurisdiction], day: date | None) -> list[SearchedEdition]:
    loaded = Edition.objects.imported().filter(code__jurisdiction__in=jurisdictions)
    editions = list((loaded.begun(day) if day else loaded).in_order().select_related("code__jurisdiction"))
    latest = {edition.code_id: edition for edition in editions}
    return [
        SearchedEdition(
            jurisdiction=edition.code.jurisdiction.key,
            code=edition.code.name,
            edition=edition.label,
            effective=edition.effective.isoformat() if edition.effective else "",
            source=edition.source,
            imported_at=edition.imported_at.isoformat(timespec="seconds"),
            is_latest=latest[edition.code_id] is edition,
        )
        for edition in sorted(editions, key=lambda edition: (edition.code.jurisdiction.key, edition.code.name))
    ]


def _hits(results: Results) -> Iterator[RecordedHit]:
    law = LawOnDay(results.day) if results.day else None
    for chunk in chunks(results.ids):
        provisions = Provision.objects.select_related("jurisdiction", "code", "edition").in_bulk(chunk)
        if law:
            law.reword(provisions.values())
        citations = citations_of(provisions.values())
        for provision in (provisions[pk] for pk in chunk if pk in provisions):
            words = "".join(f"{provision.heading}\0{provision.text}".replace("\u200b", "").split())
            yield RecordedHit(
                pk=provision.pk,
                jurisdiction=provision.jurisdiction.key,
                id=provision.key,
                citation=str(citations[provision.pk]),
                heading=provision.heading,
                edition=provision.edition.label,
                digest=hashlib.blake2b(words.encode(), digest_size=8).hexdigest(),
                change="",
            )
