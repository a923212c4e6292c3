"""Renaming, merging and splitting subjects, and moving provisions. Each changes the run and is kept for the next."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db import transaction
from django.utils.translation import gettext

from lexweave.accounts.models import User, name_key
from lexweave.alignment.models import (
    Cluster,
    Correction,
    CorrectionKind,
    KeptSubject,
    Membership,
    Placement,
    Run,
    Series,
)
from lexweave.errors import Conflict, InvalidInput, NotFound
from lexweave.formats.record import clean_name
from lexweave.pages.locks import Lock, lock
from lexweave.pages.revisions import Shown, require_unchanged
from lexweave.statutes.proper_citations import citations_of

GUIDED = "guided"
MOST_AT_ONCE = 500


def shown_of_subject(cluster: Cluster) -> Shown:
    return {gettext("Name"): cluster.subject, gettext("Provisions"): cluster.members.count()}


def stored_name(method: str, number: int, subject: str) -> str:
    """A guided run's subjects are tags, and go by their names alone."""
    return subject if method == GUIDED else f"{number}: {subject}"


def series_of(run: Run) -> Series:
    """Call it under `Lock.MODEL`, with a run that was read under that lock."""
    if run.series is None:
        run.series = Series.objects.create()
        run.save(update_fields=["series"])
    return run.series


def rename(cluster: Cluster, name: str, user: User, seen: str | None = None) -> Cluster:
    with _correcting(cluster, seen) as current:
        name = _free_name(current.run, name, but=current)
        if name != current.subject:
            _record(CorrectionKind.RENAME, current, name, [], user)
            kept = _kept(current)
            kept.name = name
            kept.save()
            current.name = stored_name(current.run.method, current.number, name)
            current.save()
    return current


def merge(cluster: Cluster, into: int, user: User, seen: str | None = None) -> Cluster:
    """`into` is the number of the subject that stays."""
    with _correcting(cluster, seen) as current:
        target = _other_subject(current, into)
        merged, kept = _kept(current), _kept(target)
        _record(CorrectionKind.MERGE, current, target.subject, [], user)
        current.members.exclude(provision__in=target.members.values("provision")).update(cluster=target)
        # What is in either subject is in their union, so a removal from the other one no longer holds.
        both = Placement.objects.filter(subject__in=[merged, kept])
        both.filter(is_member=False, provision__in=target.members.values("provision")).delete()
        merged.placements.exclude(provision__in=kept.placements.values("provision")).update(subject=kept)
        kept.tags += merged.tags
        kept.save()
        current.delete()
        merged.delete()
    return target


def split(cluster: Cluster, provisions: Sequence[int], name: str, user: User, seen: str | None = None) -> Cluster:
    """The provisions leave for a new subject, which is returned."""
    with _correcting(cluster, seen) as current:
        run, members = current.run, _members(current, provisions)
        name = _free_name(run, name)
        # Never that of a subject which was merged away, since someone's open page may still name it.
        merges = series_of(run).corrections.filter(kind=CorrectionKind.MERGE)
        number = run.clusters.count() + merges.count() + 1
        kept = KeptSubject.objects.create(series=series_of(run), name=name)
        target = run.clusters.create(number=number, name=stored_name(run.method, number, name), words=[], kept=kept)
        _record(CorrectionKind.SPLIT, current, name, members, user)
        _put_in(target, members, user)
        _take_out(current, members, user)
    return target


def move(
    cluster: Cluster, provisions: Sequence[int], to: int, user: User, seen: str | None = None, stay: bool = False
) -> Cluster:
    """`to` is a subject's number. If they `stay`, the provisions are in both afterwards."""
    with _correcting(cluster, seen) as current:
        members, target = _members(current, provisions), _other_subject(current, to)
        _record(CorrectionKind.ADD if stay else CorrectionKind.MOVE, current, target.subject, members, user)
        _put_in(target, members, user, with_passages=not stay)
        if not stay:
            _take_out(current, members, user)
    return target


def add(cluster: Cluster, provisions: Sequence[int], user: User) -> Cluster:
    """For any of the run's provisions, also one that is under no subject."""
    with _correcting(cluster, None) as current:
        units = list(current.run.units.filter(pk__in=_checked(provisions)).select_related("jurisdiction"))
        if len(units) < len(set(provisions)):
            raise InvalidInput(gettext("Only a provision that this alignment has read can be put under its subjects."))
        members = [Membership(provision=unit) for unit in units]
        _record(CorrectionKind.ADD, current, current.subject, members, user)
        _put_in(current, members, user)
    return current


def remove(cluster: Cluster, provisions: Sequence[int], user: User, seen: str | None = None) -> Cluster:
    with _correcting(cluster, seen) as current:
        members = _members(current, provisions)
        _record(CorrectionKind.REMOVE, current, "", members, user)
        _take_out(current, members, user)
    return current


@contextmanager
def _correcting(cluster: Cluster, seen: str | None) -> Iterator[Cluster]:
    with transaction.atomic():
        lock(Lock.MODEL)
        current = Cluster.objects.select_related("run").filter(pk=cluster.pk, run__is_whole=True).first()
        if current is None:
            raise NotFound(gettext("This subject was merged or deleted meanwhile."))
        if current.run.contest_id:
            raise InvalidInput(gettext("This alignment is part of a comparison of methods, so it cannot be corrected."))
        if current.run.successor():
            raise Conflict(gettext("This alignment was run again, so nothing was changed. Correct its latest run."))
        require_unchanged(seen, shown_of_subject(current))
        series_of(current.run)
        yield current


def _kept(cluster: Cluster) -> KeptSubject:
    if cluster.kept is None:
        tags = [cluster.name] if cluster.run.method == GUIDED else []
        cluster.kept = KeptSubject.objects.create(series=series_of(cluster.run), name=cluster.subject, tags=tags)
        cluster.save(update_fields=["kept"])
    return cluster.kept


def _free_name(run: Run, written: str, but: Cluster | None = None) -> str:
    name = clean_name(written, "subject name")
    if any(name_key(other.subject) == name_key(name) and other != but for other in run.clusters.all()):
        raise InvalidInput(
            gettext("There is a subject “{name}” already. Merge them, or choose another name.").format(name=name)
        )
    return name


def _other_subject(cluster: Cluster, number: int) -> Cluster:
    other = cluster.run.clusters.filter(number=number).first()
    if other is None:
        raise NotFound(gettext("The other subject does not exist, or was merged meanwhile."))
    if other == cluster:
        raise InvalidInput(gettext("Choose another subject than this one."))
    return other


def _checked(provisions: Sequence[int]) -> Sequence[int]:
    if not 0 < len(provisions) <= MOST_AT_ONCE:
        raise InvalidInput(gettext("Tick between 1 and {most} provisions.").format(most=MOST_AT_ONCE))
    return provisions


def _members(cluster: Cluster, provisions: Sequence[int]) -> list[Membership]:
    members = cluster.members.filter(provision__in=_checked(provisions)).select_related("provision__jurisdiction")
    if len(members) < len(set(provisions)):
        raise Conflict(gettext("Some of these provisions are no longer under this subject, so nothing was changed."))
    return list(members)


def _put_in(cluster: Cluster, members: Sequence[Membership], user: User, with_passages: bool = True) -> None:
    """A provision that is there already keeps its paragraph."""
    provisions = [member.provision_id for member in members]
    there = cluster.members.filter(provision__in=provisions)
    there.update(placed_by=user, score=1)
    present = set(there.values_list("provision", flat=True))
    Membership.objects.bulk_create(
        Membership(
            cluster=cluster,
            provision_id=member.provision_id,
            score=1,
            placed_by=user,
            passage_opening=member.passage_opening if with_passages else "",
            passage_ending=member.passage_ending if with_passages else "",
        )
        for member in members
        if member.provision_id not in present
    )
    _place(cluster, provisions, True, user)


def _take_out(cluster: Cluster, members: Sequence[Membership], user: User) -> None:
    Membership.objects.filter(pk__in=[member.pk for member in members]).delete()
    _place(cluster, [member.provision_id for member in members], False, user)


def _place(cluster: Cluster, provisions: Sequence[int], is_member: bool, user: User) -> None:
    subject = _kept(cluster)
    Placement.objects.bulk_create(
        [Placement(subject=subject, provision_id=pk, is_member=is_member, made_by=user) for pk in provisions],
        update_conflicts=True,
        unique_fields=["subject", "provision"],
        update_fields=["is_member", "made_by"],
    )


def _record(kind: CorrectionKind, cluster: Cluster, target: str, members: Sequence[Membership], user: User) -> None:
    provisions = [member.provision for member in members]
    citations = citations_of(provisions)
    Correction.objects.create(
        series=series_of(cluster.run),
        kind=kind,
        subject=cluster.subject,
        target=target,
        provisions=[
            {"jurisdiction": provision.jurisdiction.key, "id": provision.key, "citation": str(citations[provision.pk])}
            for provision in provisions
        ],
        made_by=user,
    )
