"""An accepted or corrected prediction as a training case."""

import datetime
from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from uuid import uuid4

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.errors import Conflict, InvalidInput, NotFound
from lexweave.formats.cases import CaseRow, case_from
from lexweave.formats.record import Record
from lexweave.pages.locks import Lock, lock
from lexweave.pages.revisions import require_unchanged
from lexweave.prediction.cases import cases_with_facts, fresh_case, shown_of, stored_labels
from lexweave.prediction.models import Case, Dataset, Query, Split, UnfinishedWrite
from lexweave.statutes.labels import Labels


def add_training_case(
    dataset: Dataset,
    user: User,
    fact: str,
    statutes: Sequence[str],
    charges: Sequence[str] = (),
    year: int | None = None,
    seen: str | None = None,
    date: datetime.date | None = None,
    none_applies: bool = False,
) -> Case:
    """Giving the same facts again corrects the user's own earlier case in this data set."""
    row = _checked(fact, stored_labels(dataset.cases.all()), statutes, charges, year, date, none_applies)
    same_facts = cases_with_facts(fact)
    with transaction.atomic():
        lock(Lock.DATASET, dataset.pk)
        earlier = same_facts.filter(dataset=dataset, added_by=user).first()
        require_unchanged(seen, shown_of(earlier))
        return _store(earlier, row, dataset, user, same_facts)


def case_made_of(query: Query) -> Case | None:
    """Its owner may have shared the same facts from another query, or through the API."""
    return query.case or Case.objects.filter(added_by=query.owner_id, fact=query.fact).order_by("pk").last()


def share_query(
    query: Query,
    dataset: Dataset,
    statutes: Sequence[str],
    charges: Sequence[str],
    seen: str | None = None,
    none_applies: bool = False,
) -> Case:
    """The case that was made of it before is corrected, and moved if it is in another data set."""
    predicted = {statute["label"] for statute in (*query.answer["statutes"], *query.answer["near_misses"])}
    shared = query.case.statutes if query.case else ()
    known = stored_labels(dataset.cases.all()).union(predicted, shared)
    row = _checked(query.fact, known, statutes, charges, query.year, query.date, none_applies)
    same_facts = cases_with_facts(query.fact)
    with transaction.atomic():
        _lock_every_dataset()
        query = _fresh_query(query)
        earlier = case_made_of(query)
        require_unchanged(seen, shown_of(earlier))
        case = _store(earlier, row, dataset, query.owner, same_facts)
        Query.objects.filter(pk=query.pk).update(case=case)
        return case


def correct_case(case: Case, user: User, seen: str | None = None, **changes: Any) -> Case:
    """Sets any of `dataset`, `statutes`, `charges`, `year`, `date` and `none_applies`."""
    if case.added_by_id != user.pk:
        raise PermissionDenied(gettext("Only the analyst who shared a case can correct it."))
    same_facts = cases_with_facts(case.fact)
    known = stored_labels(changes.get("dataset", case.dataset).cases.all())
    with transaction.atomic():
        _lock_every_dataset()
        case = fresh_case(case)
        require_unchanged(seen, shown_of(case))
        dataset = changes.pop("dataset", case.dataset)
        kept = {"statutes": case.statutes, "charges": case.charges, "year": case.year, "date": case.date}
        # A new day brings its year, and a new year ends a day that lay in another.
        if changes.get("date"):
            kept["year"] = None
        elif changes.get("year", case.year) != case.year:
            kept["date"] = None
        if changes.get("none_applies"):
            kept["statutes"] = []
        elif not case.statutes and not changes.get("statutes"):
            changes.setdefault("none_applies", True)
        row = _checked(case.fact, known.union(case.statutes), **(kept | changes))
        return _store(case, row, dataset, user, same_facts)


def delete_query(query: Query, seen: str | None = None) -> Case | None:
    """Returns the training case that was made of it, which stays."""
    with transaction.atomic():
        _lock_every_dataset()
        query = _fresh_query(query)
        case = case_made_of(query)
        require_unchanged(seen, shown_of(case))
        query.delete()
        return case


def _lock_every_dataset() -> None:
    """Which one holds the case is known for sure only under the lock."""
    lock(Lock.DATASET, *Dataset.objects.values_list("pk", flat=True))


def _fresh_query(query: Query) -> Query:
    if fresh := Query.objects.filter(pk=query.pk).first():
        return fresh
    raise NotFound(gettext("This query was deleted meanwhile."))


def _checked(
    fact: str,
    known: frozenset[str],
    statutes: Sequence[str],
    charges: Sequence[str],
    year: int | None,
    date: datetime.date | None,
    none_applies: bool = False,
) -> CaseRow:
    """Citations become labels, as in an import. Those that are `known` to the data set or the model always pass."""
    values = {
        "id": f"added-{uuid4().hex[:12]}",
        "fact": fact,
        "statutes": list(statutes),
        "charges": list(charges),
        "year": year,
        "date": date,
    }
    row = case_from(Record("This case", values), known)
    # A form that was left empty must not teach a model that nothing applies.
    if not row.statutes and not none_applies:
        raise InvalidInput(gettext("Give at least one statute, or say that no statute applies."))
    if row.statutes and none_applies:
        raise InvalidInput(
            gettext("A case to which no statute applies cannot have statutes. Take out one or the other.")
        )
    labels = Labels({*row.statutes} - known)
    if bare := next((words for words in row.unread if words not in known and not labels.cited(words)), None):
        raise InvalidInput(gettext("Write {bare!r} as code:number, or as a full citation.").format(bare=bare))
    if absent := next(filter(labels.is_absent, row.statutes), None):
        raise InvalidInput(gettext("No loaded edition of its law has {label}.").format(label=absent))
    return replace(row, fact=fact)


def _store(earlier: Case | None, row: CaseRow, dataset: Dataset, user: User, same_facts: QuerySet[Case]) -> Case:
    """A case that moves keeps its id, by which the versions that learnt from it are known."""
    is_going = UnfinishedWrite.objects.filter(dataset=dataset, is_deletion=True).exists()
    if is_going or not Dataset.objects.filter(pk=dataset.pk).exists():
        raise NotFound(gettext("The data set was removed."))
    case = earlier or Case(dataset=dataset, key=row.id, split=Split.TRAIN, added_by=user, fact=row.fact)
    others = dataset.cases.exclude(pk=case.pk)
    if twin := same_facts.filter(dataset=dataset).exclude(pk=case.pk).first() or others.filter(key=case.key).first():
        raise Conflict(
            gettext("These facts are in {dataset} already, as the {split} case {key}.").format(
                dataset=dataset, split=twin.split, key=twin.key
            )
        )
    for changed in {case.dataset, dataset}:
        changed.note_change()
    case.dataset = dataset
    case.statutes = row.statutes
    case.charges = row.charges
    case.year = row.year
    case.date = row.date
    case.save()
    return case
