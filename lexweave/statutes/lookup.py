"""Finding provisions by the names that files use."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol, TypeVar

from django.utils.translation import gettext

from lexweave.accounts.models import name_key
from lexweave.errors import InvalidInput, NotFound
from lexweave.statutes.models import Jurisdiction, Provision, ProvisionQuerySet

T = TypeVar("T")


class Pointer(Protocol):
    @property
    def where(self) -> str: ...
    @property
    def jurisdiction(self) -> str: ...
    @property
    def id(self) -> str: ...


def chunks(items: Iterable[T], size: int = 900) -> Iterator[list[T]]:
    """Few enough values for one `IN (…)` on every database."""
    items = list(items)
    return (items[start : start + size] for start in range(0, len(items), size))


def jurisdictions_by_name() -> dict[str, Jurisdiction]:
    """By `name_key`, so that US-UT is us-ut. A key goes before another's alias."""
    jurisdictions = list(Jurisdiction.objects.all())
    by_alias = {name_key(jurisdiction.alias): jurisdiction for jurisdiction in jurisdictions if jurisdiction.alias}
    return by_alias | {name_key(jurisdiction.key): jurisdiction for jurisdiction in jurisdictions}


def find_jurisdiction(key: str) -> Jurisdiction:
    if jurisdiction := jurisdictions_by_name().get(name_key(key)):
        return jurisdiction
    raise NotFound(gettext("There is no jurisdiction {key!r}.").format(key=key))


def find_provisions(pointers: Sequence[Pointer]) -> list[Provision]:
    """One provision for each pointer, without its text."""
    loaded, wanted = jurisdictions_by_name(), defaultdict(set)
    for pointer in pointers:
        wanted[pointer.jurisdiction].add(pointer.id)
    found = {
        (name, provision.key): provision
        for name, keys in wanted.items()
        for chunk in chunks(keys)
        for provision in Provision.objects.filter(jurisdiction=loaded.get(name_key(name)), key__in=chunk).defer("text")
    }
    for pointer in pointers:
        if (pointer.jurisdiction, pointer.id) not in found:
            is_loaded = name_key(pointer.jurisdiction) in loaded
            cause = f"has no provision {pointer.id!r}" if is_loaded else "is not loaded; import its code first"
            raise InvalidInput(
                gettext("{where}: the jurisdiction {jurisdiction!r} {cause}.").format(
                    where=pointer.where, jurisdiction=pointer.jurisdiction, cause=cause
                )
            )
    return [found[pointer.jurisdiction, pointer.id] for pointer in pointers]


def find_by_text(texts: Sequence[tuple[str, str]], among: ProvisionQuerySet) -> list[Provision]:
    """For each place in a file and its text, the one provision with those words, with or without its heading."""
    found: dict[str, list[Provision]] = {name_key(text): [] for _, text in texts}
    for provision in among.in_force().iterator() if texts else []:
        for words in {name_key(f"{top} {provision.text}") for top in ("", provision.heading, provision.title)}:
            if words and words in found:
                found[words].append(provision)
    for where, text in texts:
        if (count := len(found[name_key(text)])) != 1:
            cause = f"{count or 'no'} provisions have the text {text[:60]!r}" if text else 'there is no "text" to go by'
            raise InvalidInput(
                gettext('{where}: {cause}; give the row a "jurisdiction" and an "id".').format(where=where, cause=cause)
            )
    return [found[name_key(text)][0] for _, text in texts]
