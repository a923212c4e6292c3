"""Which provisions an annotator reads next, and the record that they have read one."""

import hashlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import islice
from typing import Any

from django.db.models import Exists, OuterRef
from django.utils import timezone

from lexweave.accounts.models import User
from lexweave.annotation.judging.judgments import JudgmentState, save_judgment
from lexweave.annotation.judging.rereading import amended_since
from lexweave.annotation.team.assignments import share_of
from lexweave.annotation.team.locking import locked
from lexweave.screening.models import Draw, Pool, Screening, Serving
from lexweave.screening.pools import locked_pool, pool_of, to_screen, unread_in
from lexweave.screening.reranking import request_ranking
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Provision, ProvisionQuerySet

QUEUE_LENGTH = 30
# After this long without a word from the annotator's browser, their queue goes to others.
HOLD = timedelta(minutes=30)


@dataclass(frozen=True)
class Offer:
    provision: int
    # None for one that the annotator finished before it was amended.
    draw: Draw | None
    round: int | None = None
    rank: int | None = None
    score: float | None = None
    tags: list[str] = field(default_factory=list)


def serve(
    pool: Pool,
    annotator: User,
    queued: Collection[int] | None = None,
    taken: Collection[int] = (),
    passed_over: Collection[int] = (),
) -> list[Offer]:
    """Their next provisions, which are then held for them.

    `queued` are those that their browser would go on with if this answer were lost, so they stay held until it reports
    that it has dropped them. `taken` are on screen, or have a judgment on its way. They and those `passed_over` stay
    held, and are not offered.
    """
    with locked_pool(pool):
        offers = _unique(_offers(pool, annotator), without={*taken, *passed_over})
        chosen = list(islice(offers, QUEUE_LENGTH))
        _hold(pool, annotator, chosen, [*(queued or ()), *taken, *passed_over], releasing=queued is not None)
        pool.servings.filter(annotator=annotator, provision__in=passed_over).update(passed_over=True)
    return chosen


def save_reading(
    screening: Screening, annotator: User, provision: Provision, served: bool = True, **judgment: Any
) -> JudgmentState:
    """Saves a judgment. It enters the order of reading if the provision was served to them, and not looked up."""
    project = screening.project
    with locked(project, annotator):
        state = save_judgment(project, annotator, provision, **judgment)
        pool = pool_of(screening, provision.jurisdiction)
        if served and state.tags is not None:
            pool.servings.filter(provision=provision, annotator=annotator, read_at=None).update(read_at=timezone.now())
    request_ranking(pool)
    return state


def next_pool(screening: Screening, annotator: User) -> Pool | None:
    """Where they last read, if anything of their share is unread there, and else the first of which that is true."""
    share = share_of(screening.project, annotator)
    read = Serving.objects.filter(pool__screening=screening, annotator=annotator, read_at__isnull=False)
    latest = read.order_by("-read_at").values_list("pool__jurisdiction", flat=True).first()
    candidates = sorted(share.jurisdictions, key=lambda jurisdiction: jurisdiction.pk != latest)
    unfinished = (each for each in candidates if unread_in(screening.project, share.within(each.key)).exists())
    jurisdiction = next(unfinished, candidates[0] if candidates else None)
    return pool_of(screening, jurisdiction) if jurisdiction else None


def _offers(pool: Pool, annotator: User) -> Iterator[Offer]:
    project = pool.screening.project
    share = share_of(project, annotator).within(pool.jurisdiction.key)
    is_covered = Exists(to_screen(project.selection).filter(pk=OuterRef("provision")))
    amended = project.judgments.filter(amended_since(), is_covered, annotator=annotator, finished=True)
    for pk in amended.filter(provision__jurisdiction=pool.jurisdiction).values_list("provision", flat=True):
        yield Offer(pk, None)
    held_by_others = pool.servings.filter(held_until__gt=timezone.now()).exclude(annotator=annotator)
    free = unread_in(project, share).exclude(pk__in=held_by_others.values("provision"))
    if sample := pool.samples.last():
        yield from _among(free, [Offer(pk, Draw.SAMPLE) for pk in sample.provisions])
    yield from _among(free, [Offer(pk, Draw.RANKED, pool.round, *ranked) for pk, *ranked in pool.ranking])
    # The stopping rule holds for a random order, but not for that of the code, where like provisions lie together.
    shuffled = sorted(free.values_list("pk", flat=True), key=lambda pk: _lot(pool, pk))
    yield from (Offer(pk, Draw.RANDOM) for pk in shuffled)


def _lot(pool: Pool, provision: int) -> bytes:
    """It stays the same, so the queue does not change with every request."""
    return hashlib.blake2s(f"{pool.pk} {provision}".encode(), digest_size=8).digest()


def _among(provisions: ProvisionQuerySet, offers: Sequence[Offer]) -> Iterator[Offer]:
    for chunk in chunks(offers, 200):
        allowed = set(provisions.filter(pk__in=[offer.provision for offer in chunk]).values_list("pk", flat=True))
        yield from (offer for offer in chunk if offer.provision in allowed)


def _unique(offers: Iterator[Offer], without: set[int]) -> Iterator[Offer]:
    seen = set(without)
    for offer in offers:
        if offer.provision not in seen:
            seen.add(offer.provision)
            yield offer


def _hold(pool: Pool, annotator: User, offers: Sequence[Offer], kept: Sequence[int], releasing: bool) -> None:
    now = timezone.now()
    servings = pool.servings.filter(annotator=annotator)
    wanted = [*kept, *(offer.provision for offer in offers)]
    # A judgment that was taken back keeps its place in the order of reading.
    read = set(servings.filter(provision__in=wanted, read_at__isnull=False).values_list("provision", flat=True))
    Serving.objects.bulk_create(
        [
            Serving(
                pool=pool,
                provision_id=offer.provision,
                annotator=annotator,
                draw=offer.draw,
                round=offer.round,
                rank=offer.rank,
                score=offer.score,
                held_until=now + HOLD,
            )
            for offer in offers
            if offer.draw and offer.provision not in read
        ],
        update_conflicts=True,
        unique_fields=["pool", "provision", "annotator"],
        update_fields=["draw", "round", "rank", "score"],
    )
    servings.filter(provision__in=wanted).update(held_until=now + HOLD)
    if releasing:
        servings.filter(held_until__gt=now).exclude(provision__in=wanted).update(held_until=now)
