"""The provisions that have the numbers cited in a text, read together so that a long text takes few queries."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from django.db.models import Q

from lexweave.formats.law_names import codes_named
from lexweave.formats.written_citation import WrittenCitation
from lexweave.statutes.as_of import LawOnDay
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import EarlierWording, Provision, ProvisionQuerySet
from lexweave.statutes.referring import is_citable

# The primary keys of the codes in which a number is sought.
Codes = frozenset[int]


class Numbered:
    """With `past`, it also holds those that had such a number only on other days."""

    def __init__(self, wanted: Mapping[Codes, Collection[str]], past: LawOnDay | None) -> None:
        read: dict[int, Provision] = {}
        self._by_number: dict[str, dict[int, Provision]] = defaultdict(dict)
        for codes, numbers in wanted.items():
            for chunk in chunks({spelt for number in numbers for spelt in spellings(number)}):
                earlier = EarlierWording.objects.filter(number__in=chunk, provision__code__in=codes)
                renamed = set(earlier.values_list("provision", "number")) if past else set()
                numbered = Provision.objects.filter(code__in=codes, number__in=chunk).values("pk")
                for provision in listed().filter(Q(pk__in=numbered) | Q(pk__in={pk for pk, _ in renamed})):
                    self._by_number[provision.number][provision.pk] = read.setdefault(provision.pk, provision)
                for pk, number in renamed:
                    self._by_number[number][pk] = read[pk]
        self._order = {pk: (provision.jurisdiction.key, provision.position) for pk, provision in read.items()}
        self._begun = {provision.pk for provision in past.reword(read.values())} if past else set(read)
        load_ancestors(read.values(), past)

    def ever(self, number: str, codes: Codes, is_part: bool = False) -> list[Provision]:
        found = {pk: node for spelt in spellings(number) for pk, node in self._by_number.get(spelt, {}).items()}
        in_order = (found[pk] for pk in sorted(found, key=self._order.__getitem__))
        in_codes = (provision for provision in in_order if provision.code_id in codes)
        return [node for node in in_codes if (node.level == "part" if is_part else is_citable(node))]

    def has_it(self, provision: Provision, number: str) -> bool:
        """On the day in question, whether in force or repealed."""
        return provision.pk in self._begun and provision.number in spellings(number)


def listed() -> ProvisionQuerySet:
    return Provision.objects.outline().select_related("jurisdiction", "code__jurisdiction", "edition").in_order()


def load_ancestors(provisions: Iterable[Provision], past: LawOnDay | None) -> None:
    """A level at a time, so that `ancestors` then asks the database nothing."""
    provisions = [provision for provision in provisions if provision.loaded_ancestors is None]
    above: dict[int, Provision] = {}
    level = provisions
    while parents := {node.parent_id for node in level if node.parent_id} - above.keys():
        level = [node for chunk in chunks(parents) for node in Provision.objects.defer("text").filter(pk__in=chunk)]
        if past:
            past.reword(level)
        above |= {node.pk: node for node in level}
    for provision in provisions:
        ancestors: list[Provision] = []
        parent = provision.parent_id
        while parent and above[parent] not in ancestors:
            ancestors.insert(0, above[parent])
            parent = above[parent].parent_id
        provision.loaded_ancestors = ancestors


def spellings(number: str) -> set[str]:
    """Publishers differ in letter case, dashes and leading zeros, and some put the level into the number."""
    numbers = {number, number.upper(), number.lower(), re.sub(r"^(\d\.)(?=\d+\.)", r"0\1", number)}
    numbers |= {spelt.replace("-", "–") for spelt in numbers} | {spelt.replace(".", "_") for spelt in numbers}
    return numbers | {f"{level} {number}" for level in ("ART", "Art.", "Article", "Section")}


def title_cited(written: WrittenCitation) -> tuple[set[str], set[str]]:
    """The levels and the numbers under which the title that it names may be loaded."""
    levels = {code.title_level for code in codes_named(written.law)} or {"title"}
    return levels, {written.title, written.title.lower(), written.title.zfill(2)}
