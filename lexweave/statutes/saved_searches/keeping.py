"""Saving, finding, changing and deleting a search."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date

from django.db import IntegrityError, transaction
from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.errors import Conflict, InvalidInput, NotFound
from lexweave.formats.record import MAX_NAME_LENGTH
from lexweave.pages.revisions import Shown, require_unchanged
from lexweave.statutes.laws import citation_of
from lexweave.statutes.models import Jurisdiction, Provision, SavedSearch, SearchRun
from lexweave.statutes.saved_searches.recording import find_hits, record
from lexweave.statutes.search.finding import FILTERS


def save_search(
    owner: User,
    name: str,
    query: str,
    jurisdictions: Sequence[Jurisdiction] = (),
    within: Provision | None = None,
    filters: Mapping[str, int] | None = None,
    as_of: date | None = None,
    is_shared: bool = False,
) -> SavedSearch:
    """It is saved with its first run, or not at all."""
    if within and jurisdictions and within.jurisdiction not in jurisdictions:
        message = gettext("{provision} is not in the chosen jurisdictions.")
        raise InvalidInput(message.format(provision=citation_of(within)))
    saved = SavedSearch(
        owner=owner,
        name=name.strip(),
        is_shared=is_shared,
        query=query,
        jurisdictions=[within.jurisdiction.key] if within else sorted({chosen.key for chosen in jurisdictions}),
        within_pk=within.pk if within else None,
        as_of=as_of,
        filters=dict(filters or {}),
    )
    _require_valid(saved)
    found = find_hits(saved, owner)
    subtree = [f"{citation_of(within)} {within.heading}".strip()] if within else []
    saved.narrowed_to = "; ".join([*subtree, *_filters_in_words(owner, saved.filters)])
    with _under_new_name(saved):
        saved.save()
        record(saved, owner, found)
    return saved


def visible_search(user: User, pk: int) -> SavedSearch:
    if saved := SavedSearch.objects.visible_to(user).filter(pk=pk).first():
        return saved
    raise NotFound(gettext("There is no such saved search."))


def owned_search(user: User, pk: int) -> SavedSearch:
    if (saved := visible_search(user, pk)).owner_id != user.pk:
        raise NotFound(gettext("You have no such saved search. Only its owner can change one."))
    return saved


def search_named(user: User, name: str, owner: User | None = None) -> SavedSearch:
    if saved := SavedSearch.objects.visible_to(user).filter(owner=owner or user, name=name).first():
        return saved
    raise NotFound(f"{user} sees no saved search of {owner or user} named {name!r}.")


def numbered_run(saved: SavedSearch, number: int | None) -> SearchRun:
    """The latest, without a number."""
    if run := (saved.runs.all() if number is None else saved.runs.filter(number=number)).last():
        return run
    raise NotFound(gettext("This search has no such run."))


def shown_of(saved: SavedSearch) -> Shown:
    return {gettext("Name"): saved.name, gettext("Shared"): saved.is_shared}


def change_search(
    saved: SavedSearch, name: str | None = None, is_shared: bool | None = None, seen: str | None = None
) -> SavedSearch:
    with transaction.atomic():
        current = _locked(saved)
        require_unchanged(seen, shown_of(current))
        current.name = current.name if name is None else name.strip()
        current.is_shared = current.is_shared if is_shared is None else is_shared
        _require_valid(current)
        with _under_new_name(current):
            current.save(update_fields=["name", "is_shared"])
    return current


@transaction.atomic
def delete_search(saved: SavedSearch, runs_seen: str | None = None) -> None:
    current = _locked(saved)
    if runs_seen and runs_seen != str(current.runs.count()):
        raise Conflict(gettext("This search has been run since you opened the page, so it was not deleted."))
    current.delete()


def _locked(saved: SavedSearch) -> SavedSearch:
    if current := SavedSearch.objects.select_for_update().filter(pk=saved.pk).first():
        return current
    raise NotFound(gettext("There is no such saved search."))


def _require_valid(saved: SavedSearch) -> None:
    if not 0 < len(saved.name) <= MAX_NAME_LENGTH:
        raise InvalidInput(gettext("Give the search a name of at most {most} characters.").format(most=MAX_NAME_LENGTH))
    if saved.is_shared and not saved.can_be_shared:
        raise InvalidInput(gettext("A search by tag cannot be shared, since its hits would show what was tagged."))


@contextmanager
def _under_new_name(saved: SavedSearch) -> Iterator[None]:
    try:
        with transaction.atomic():
            yield
    except IntegrityError as error:
        raise Conflict(gettext("You already have a saved search named “{name}”.").format(name=saved.name)) from error


def _filters_in_words(user: User, filters: Mapping[str, int]) -> Iterator[str]:
    for parameter, chosen in filters.items():
        for group, choices in FILTERS[parameter].choices(user):
            yield from (f"{parameter}: {name} ({group})" for pk, name in choices if pk == chosen)
