"""The loaded laws by their names, and the proper citation of a provision."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from django.db.models import Exists, OuterRef

from lexweave.formats.citation_forms import filled, name_in
from lexweave.formats.codes.documents import SCHEDULES, UNITS
from lexweave.formats.law_names import (
    KnownCode,
    american_key,
    codes_named,
    has_subjects,
    is_chinese,
    is_generic,
    main_code,
    name_key,
    proper_citation,
    split_state,
    years_in,
)
from lexweave.statutes.models import Code, Jurisdiction, Provision

# What a government makes beside its code of statutes.
_NOT_THE_CODE = re.compile(r"const|admin|\breg|rule|ordinance|municipal|city|county|charter|\bact\b", re.IGNORECASE)
_DIVISIONS = {"code", "book", "title", "subtitle", "division", "part", "chapter", "subchapter", "编", "章", "节"}


class Law(NamedTuple):
    """A code, or one of several that were imported as one tree."""

    code: Code
    name: str
    top: Provision | None = None

    def holds(self, provision: Provision) -> bool:
        is_below = self.top is None or self.top.position <= provision.position <= self.top.last
        return provision.code_id == self.code.pk and is_below

    @property
    def state(self) -> str:
        """The usual key, such as us-co, whatever key the user chose. Empty outside the United States."""
        key, place = self.code.jurisdiction.key, self.code.jurisdiction.place
        if place.startswith("US-"):
            return place.lower()
        if self.is_outside_america:
            return ""
        if place == "US":
            return "us"
        return american_key(key) or (split_state(self.name)[0] if len(key) > 2 else "")

    @property
    def is_outside_america(self) -> bool:
        """A place that was taken from a key such as "ca" does not count, as that may be a state's."""
        jurisdiction = self.code.jurisdiction
        is_certain = jurisdiction.is_named_by_admin or not main_code(f"us-{jurisdiction.key.lower()}")
        return is_certain and jurisdiction.place[:2] not in ("", "US")

    @property
    def given_names(self) -> list[str]:
        """By an admin, to the whole code."""
        return [] if self.top else list(filter(None, [name_in(self.code.citation_form), *self.code.other_names]))

    @property
    def form(self) -> str:
        known = self.known
        return self.code.citation_form or (known.form if known else "")

    @property
    def known(self) -> KnownCode | None:
        state, cited_as = self.state, name_in(self.code.citation_form)
        if self.is_outside_america or (_NOT_THE_CODE.search(cited_as) and not codes_named(cited_as)):
            return None
        if len(by_form := codes_named(cited_as)) == 1 and not self.top:
            return by_form[0]
        named = codes_named(self.name, state) or ([] if self.name else codes_named(self.code.jurisdiction.key))
        fitting = [code for code in named if code.jurisdiction == state or not state]
        # The key "ca" alone does not make Canada's law Californian.
        if len(fitting) == 1 and (state or self.name or len(self.code.jurisdiction.key) > 2):
            return fitting[0]
        if named or has_subjects(state) or _NOT_THE_CODE.search(f"{self.name} {self.code.jurisdiction.key}"):
            return None
        return main_code(state)

    @property
    def is_nameless(self) -> bool:
        """Nothing says which law it is."""
        return is_generic(self.name) and not self.given_names and (not self.state or has_subjects(self.state))


class Laws:
    """Those of these jurisdictions, or of all. Nothing is read until a name is asked for."""

    def __init__(self, jurisdictions: Sequence[Jurisdiction] = ()) -> None:
        self.jurisdictions = jurisdictions
        self._named: dict[str, list[Law]] = {}

    @cached_property
    def all(self) -> list[Law]:
        codes = Code.objects.filter(jurisdiction__in=self.jurisdictions or Jurisdiction.objects.all())
        tops = Provision.objects.filter(level="code", depth=0)
        has_parts = Exists(tops.filter(jurisdiction=OuterRef("jurisdiction")))
        by_pk = codes.select_related("jurisdiction").annotate(has_parts=has_parts).in_bulk()
        tops = tops.filter(jurisdiction__in={code.jurisdiction_id for code in by_pk.values() if code.has_parts})
        parts = [Law(by_pk[top.code_id], top.heading or top.number, top) for top in tops if top.code_id in by_pk]
        return parts + [Law(code, code.name) for code in by_pk.values()]

    @cached_property
    def _by_key(self) -> dict[str, list[Law]]:
        laws: dict[str, list[Law]] = {}
        for law in self.all:
            names = [law.name, *law.given_names]
            jurisdiction = law.code.jurisdiction
            # The names of states are read by `split_state`, and "Georgia Code" is not the country's.
            is_american = law.state or split_state(jurisdiction.name)[0]
            for whose in filter(None, [jurisdiction.key, "" if is_american else jurisdiction.name]):
                for name in (law.name, *law.given_names):
                    names += [whose, f"{whose} {name}", f"{name} {whose}"]
            for name in set(map(name_key, names)):
                laws.setdefault(name, []).append(law)
        return laws

    @cached_property
    def _known(self) -> list[tuple[Law, KnownCode | None]]:
        return [(law, law.known) for law in self.all if law.name.isascii() and not law.is_outside_america]

    def named(self, name: str) -> list[Law]:
        if name not in self._named:
            self._named[name] = self._find(name)
        return self._named[name]

    def _find(self, name: str) -> list[Law]:
        key = name_key(name)
        if not key:
            return []
        # "Ruritania Code" is the law of the jurisdiction Ruritania.
        without_code = name_key(re.sub(r"(?i)\b(?:code|statutes|laws)\b", "", name))
        found = list(self._by_key.get(key, []))
        found += [law for law in self._by_key.get(without_code, []) if without_code and not law.name]
        if not re.search("[A-Za-z]", name):
            return found
        # The Companies Act 1985 is not the Companies Act 2006.
        if years := years_in(name):
            dated = (
                (law, years_in(" ".join([law.name or law.code.jurisdiction.key, *law.given_names]))) for law in found
            )
            found = [law for law, its_years in dated if not its_years or its_years & years]
        codes = codes_named(name)
        state, rest = split_state(name)
        for law, known in self._known:
            postal = f"us-{law.code.jurisdiction.key.lower()}"
            if known:
                is_meant = known in codes or key in known.subject
            else:
                is_meant = not _NOT_THE_CODE.search(law.name) and bool({*codes} & {*codes_named(law.name, postal)})
            if state and state == law.state:
                is_whole_state = not name_key(rest) or (is_generic(rest) and has_subjects(state))
                is_meant |= is_whole_state or name_key(rest) == name_key(split_state(law.name)[1]) != ""
            if is_meant:
                found.append(law)
        return found


def citation_of(provision: Provision, pinpoint: str = "") -> str:
    """Such as "Colo. Rev. Stat. § 14-2-106(1)(a)(I)", "42 U.S.C. § 1983" or 《刑法》第六十七条第三款."""
    ancestors = provision.ancestors()
    return citation_in(law_of(provision.code, ancestors[0] if ancestors else provision), provision, ancestors, pinpoint)


def law_of(code: Code, top: Provision) -> Law:
    """Of the provisions below `top`."""
    whole = Law(code, code.name)
    if top.level != "code" or not top.heading:
        return whole
    part = Law(code, top.heading, top)
    return part if not whole.name or (part.known and part.known.subject) else whole


def citation_in(law: Law, provision: Provision, ancestors: Sequence[Provision], pinpoint: str) -> str:
    known = law.known
    form = law.code.citation_form
    jurisdiction = law.code.jurisdiction
    name = name_in(form) or law.name or jurisdiction.name or jurisdiction.key
    is_grouping = provision.has_children and (provision.level not in UNITS or (known and provision.level == "article"))
    level = known.title_level if known else "title"
    title = next((above.number for above in ancestors if above.level == level), "")
    if known and known == codes_named("CFR")[0] and title and provision.level == "part" and not form:
        return proper_citation(name, provision.number, pinpoint, title, "part", known)
    is_scheduled = any(node.level in SCHEDULES for node in (*ancestors, provision))
    if is_grouping or is_scheduled or provision.level in _DIVISIONS or not provision.number:
        return _citation_of_division(known.name if known and not form else name, [*ancestors, provision]) + pinpoint
    if form and (title or "{title}" not in form):
        return filled(form, provision.number.replace("_", "."), pinpoint, title)
    is_title_needed = known or (provision.number.isalnum() and provision.level == "section")
    return proper_citation(name, provision.number, pinpoint, title if is_title_needed else "", provision.level, known)


def _citation_of_division(law: str, path: Sequence[Provision]) -> str:
    """A form is for sections, and would turn chapter 5 into § 5."""
    *above, last = path
    steps = [node.designation for node in above if node.number and node.level != "code"]
    if last.level != "code":
        steps.append(last.designation or last.title)
    return f"《{law}》{''.join(steps)}" if is_chinese(law) else ", ".join([law, *steps])
