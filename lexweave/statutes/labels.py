"""From a case's statute label, such as `刑法:133-1`, to the words of the provision."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from django.db.models import Q

from lexweave.ml.text.spacing import visible
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Amendment, Change, Code, EarlierWording, Edition, Provision


@dataclass(frozen=True)
class Cited:
    provision: Provision
    wording: Provision | EarlierWording
    # Editions differ under this number, and the case's year does not decide between them.
    editions_differ: bool
    # The first loaded edition that lacks it, if it has been repealed.
    repealed_in: Edition | None
    # False if it had been repealed before the case's year or, where no year is given, is repealed now.
    was_in_force: bool

    @property
    def url(self) -> str:
        earlier = f"?wording={self.wording.pk}" if isinstance(self.wording, EarlierWording) else ""
        return self.provision.get_absolute_url() + earlier


def resolve_labels(labels: Iterable[str], year: int | None = None) -> dict[str, Cited]:
    """Labels whose code is not loaded are left out. A code without a name answers to its jurisdiction's."""
    numbers = defaultdict(set)
    for label in labels:
        code, _, number = label.partition(":")
        if code and number:
            numbers[code].add(number)
    candidates: dict[str, list[Provision | EarlierWording]] = defaultdict(list)
    for names in chunks(numbers):
        codes = Code.objects.filter(Q(name__in=names) | Q(name="", jurisdiction__key__in=names))
        for loaded in codes.select_related("jurisdiction"):
            for chunk in chunks(numbers[str(loaded)]):
                current = Provision.objects.filter(code=loaded, number__in=chunk).select_related("since", "edition")
                earlier = EarlierWording.objects.filter(provision__code=loaded, number__in=chunk)
                wordings: list[Provision | EarlierWording] = [
                    *current.order_by("position"),
                    *earlier.select_related("since", "provision"),
                ]
                for wording in wordings:
                    candidates[f"{loaded}:{wording.number}"].append(wording)
    repeals = _repeals(_provision_of(wording) for wordings in candidates.values() for wording in wordings)
    return {label: _choose(wordings, year, repeals) for label, wordings in candidates.items()}


def _provision_of(wording: Provision | EarlierWording) -> Provision:
    return wording if isinstance(wording, Provision) else wording.provision


def _repeals(provisions: Iterable[Provision]) -> dict[int, Edition]:
    """By provision. One that was restored and repealed again has its latest."""
    repeals = Amendment.objects.filter(change=Change.REPEALED).select_related("edition").order_by("pk")
    repealed = {provision.pk for provision in provisions if provision.repealed}
    return {
        repeal.provision_id: repeal.edition
        for chunk in chunks(repealed)
        for repeal in repeals.filter(provision__in=chunk)
    }


def _choose(wordings: list[Provision | EarlierWording], year: int | None, repeals: Mapping[int, Edition]) -> Cited:
    def was_in_force(wording: Provision | EarlierWording) -> bool:
        provision = _provision_of(wording)
        repealed_year = repeals[provision.pk].year if provision.pk in repeals else None
        # In the year of its repeal, it was law for a part of the year.
        return not provision.repealed or bool(year and repealed_year and year <= repealed_year)

    # Chapter 3 and article 3 share a number; a court cites the one with text.
    wordings = [wording for wording in wordings if wording.text] or wordings
    in_force = [w for w in wordings if year and w.since.year and w.since.year <= year]
    chosen = max(
        in_force or wordings,
        key=lambda w: (w.since.year or 0 if in_force else 0, isinstance(w, Provision) and not w.repealed, w.since_id),
    )
    undecided = not in_force or any(wording.since.year is None for wording in wordings)
    editions_differ = undecided and len({visible(wording.text) for wording in wordings}) > 1
    provision = _provision_of(chosen)
    return Cited(provision, chosen, editions_differ, repeals.get(provision.pk), was_in_force(chosen))
