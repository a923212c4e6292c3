"""Ordering, running and deleting a search for borrowed text."""

import hashlib
from collections.abc import Callable, Sequence
from itertools import combinations
from typing import TYPE_CHECKING, Any, NamedTuple

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Sum
from django.db.models.functions import Length
from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.alignment.models import BorrowingSearch, SharedText
from lexweave.alignment.storing import delete_rows
from lexweave.errors import InvalidInput, NotFound
from lexweave.jobs.batches import write_in_batches
from lexweave.jobs.kinds import Outcome
from lexweave.jobs.launching import JobSpec, cancel_all
from lexweave.jobs.models import Job, Queue
from lexweave.jobs.monitor import JobMonitor, Stopped, committing
from lexweave.ml.monitor import Monitor, Stage
from lexweave.ml.text.stubs import is_stub_text
from lexweave.pages.locks import Lock, lock
from lexweave.statutes.changes import law_as_of
from lexweave.statutes.models import Jurisdiction, Provision, ProvisionQuerySet
from lexweave.statutes.selection import Selection

if TYPE_CHECKING:
    from lexweave.ml.borrowing.words import Code

KIND = "borrowing"
MOST_JURISDICTIONS = 60
# A job holds about 5 bytes for each.
MOST_CHARACTERS = 500_000_000
MOST_PAIRS = 500_000
QUICK_CHARACTERS = 20_000_000


class _Read(NamedTuple):
    jurisdiction: Jurisdiction
    pks: list[int]
    digests: list[str]
    code: "Code"


def digest_of(text: str) -> str:
    return hashlib.blake2s(text.encode(), digest_size=4).hexdigest()


def start_search(selection: Selection, user: User | None, start: Callable[[JobSpec], object]) -> BorrowingSearch:
    """`start` launches its job or runs it."""
    jurisdictions = selection.jurisdictions
    if not 2 <= len(jurisdictions) <= MOST_JURISDICTIONS:
        raise InvalidInput(
            gettext("Choose between 2 and {most} different jurisdictions, or parts of them.").format(
                most=MOST_JURISDICTIONS
            )
        )
    characters = _with_text(selection).aggregate(total=Sum(Length("text"), default=0))["total"]
    if characters > MOST_CHARACTERS:
        raise InvalidInput(
            gettext("These have over {most:,} characters. Choose fewer jurisdictions, or only some titles.").format(
                most=MOST_CHARACTERS
            )
        )
    names = ", ".join(map(str, jurisdictions[:3])) + (f" +{len(jurisdictions) - 3}" if jurisdictions[3:] else "")
    with transaction.atomic():
        subtrees = [part.root.pk for part in selection.parts if part.root]
        search = BorrowingSearch.objects.create(title=names, subtrees=subtrees, created_by=user)
        search.jurisdictions.set(jurisdictions)
    queue = Queue.WORK if characters <= QUICK_CHARACTERS else Queue.TRAIN
    launched = start(JobSpec(KIND, f"Find borrowed text: {names}", {"search": search.pk}, queue))
    if isinstance(launched, Job):
        BorrowingSearch.objects.filter(pk=search.pk).update(job=launched)
    search.refresh_from_db()
    return search


def selection_of(search: BorrowingSearch) -> Selection:
    roots = list(Provision.objects.published().filter(pk__in=search.subtrees).select_related("jurisdiction"))
    return Selection.of(search.jurisdictions.exclude(pk__in=[root.jurisdiction_id for root in roots]), roots)


def delete_search(search: BorrowingSearch, user: User) -> None:
    if not user.is_admin and search.created_by != user:
        raise PermissionDenied(gettext("Only whoever made this, or an admin, can delete it."))
    with transaction.atomic():
        lock(Lock.MODEL)
        cancel_all([search.job] if search.job else [])
        BorrowingSearch.objects.filter(pk=search.pk).update(law_as_of=None)
    delete_rows(search.pairs.all())
    delete_rows(BorrowingSearch.objects.filter(pk=search.pk))


def run_job(job: Job, monitor: JobMonitor) -> Outcome:
    searches = BorrowingSearch.objects.filter(pk=job.params["search"])
    if (search := searches.first()) is None:
        raise NotFound(gettext("This search was deleted."))
    if search.law_as_of is None:
        searches.update(job=job)
        read_as_of = law_as_of()
        selection = selection_of(search)
        reading = Stage(monitor, 0, 0.4).each(selection.jurisdictions, "Reading")
        pairs, totals = _compare(search, [_read(selection, each) for each in reading], Stage(monitor, 0.4, 0.85))

        def insert(batch: Sequence[SharedText]) -> None:
            lock(Lock.MODEL, shared=True)
            if not monitor.claim.filter(cancel_requested=False).exists() or not searches.exists():
                raise Stopped
            SharedText.objects.bulk_create(batch)

        # An earlier attempt may have written some.
        delete_rows(search.pairs.all())
        write_in_batches(pairs, insert, monitor, start=0.85)
        with committing(monitor):
            searches.update(law_as_of=read_as_of, totals=totals)
    count = search.pairs.count()
    summary = f"Pairs of provisions that share passages: {count:,}."
    return Outcome({"search": search.pk, "pairs": count}, summary, search.get_absolute_url())


def _with_text(selection: Selection) -> ProvisionQuerySet:
    return selection.provisions().in_force().exclude(text="")


def _read(selection: Selection, jurisdiction: Jurisdiction) -> _Read:
    from lexweave.ml.borrowing.words import Code

    provisions = _with_text(selection.within(jurisdiction.key)).order_by("position")
    texts = {pk: text for pk, text in provisions.values_list("pk", "text") if not is_stub_text(text)}
    return _Read(jurisdiction, list(texts), [digest_of(text) for text in texts.values()], Code.of(list(texts.values())))


def _compare(
    search: BorrowingSearch, codes: Sequence[_Read], monitor: Monitor
) -> tuple[list[SharedText], dict[str, Any]]:
    from lexweave.ml.borrowing.families import NEARLY_IDENTICAL, families_of
    from lexweave.ml.borrowing.search import overlap_of

    totals: dict[int, Any] = {
        read.jurisdiction.pk: {"words": int(read.code.lengths.sum()), "shared": {}} for read in codes
    }
    pairs: list[SharedText] = []
    compared = list(combinations(codes, 2))
    for done, (first, second) in enumerate(compared):
        stage = Stage(monitor, done / len(compared), (done + 1) / len(compared))
        overlap = overlap_of(
            first.code, second.code, stage, f"Comparing {first.jurisdiction} with {second.jurisdiction}"
        )
        totals[first.jurisdiction.pk]["shared"][second.jurisdiction.pk] = overlap.words
        totals[second.jurisdiction.pk]["shared"][first.jurisdiction.pk] = overlap.other_words
        lengths, other_lengths = first.code.lengths.tolist(), second.code.lengths.tolist()
        pairs += [
            SharedText(
                search_id=search.pk,
                provision_id=first.pks[shared.text],
                counterpart_id=second.pks[shared.other_text],
                words=shared.words,
                distinctive=shared.distinctive,
                share=shared.words / lengths[shared.text],
                counterpart_share=shared.words / other_lengths[shared.other_text],
                passages=shared.passages,
                digest=first.digests[shared.text] + second.digests[shared.other_text],
            )
            for shared in overlap.pairs
        ]
        if len(pairs) > MOST_PAIRS:
            raise InvalidInput(
                gettext("Over {most:,} pairs share text. Choose fewer jurisdictions, or only some titles.").format(
                    most=MOST_PAIRS
                )
            )
    alike = [pair for pair in pairs if min(pair.share, pair.counterpart_share) >= NEARLY_IDENTICAL]
    families = families_of([(pair.provision_id, pair.counterpart_id) for pair in alike])
    for pair, family in zip(alike, families, strict=True):
        pair.family = family
    return pairs, {str(pk): total for pk, total in totals.items()}
