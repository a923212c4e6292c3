"""The loaded laws by their names, and the proper citation of a provision."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from lexweave.formats.law_names import (
    KnownCode,
    american_key,
    codes_named,
    has_subjects,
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
        key = self.code.jurisdiction.key
        return american_key(key) or (split_state(self.name)[0] if len(key) > 2 else "")

    @property
    def known(self) -> KnownCode | None:
        state = self.state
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
        return is_generic(self.name) and (not self.state or has_subjects(self.state))


class Laws:
    """Those of these jurisdictions, or of all. Nothing is read until a name is asked for."""

    def __init__(self, jurisdictions: Sequence[Jurisdiction] = ()) -> None:
        self.jurisdictions = jurisdictions
        self._named: dict[str, list[Law]] = {}

    @cached_property
    def all(self) -> list[Law]:
        codes = Code.objects.filter(jurisdiction__in=self.jurisdictions or Jurisdiction.objects.all())
        by_pk = codes.select_related("jurisdiction").in_bulk()
        tops = Provision.objects.filter(jurisdiction__in=codes.values("jurisdiction"), level="code", depth=0)
        parts = [Law(by_pk[top.code_id], top.heading or top.number, top) for top in tops if top.code_id in by_pk]
        return parts + [Law(code, code.name) for code in by_pk.values()]

    @cached_property
    def _by_key(self) -> dict[str, list[Law]]:
        laws: dict[str, list[Law]] = {}
        for law in self.all:
            key = law.code.jurisdiction.key
            for name in {name_key(name) for name in (law.name, key, f"{key} {law.name}", f"{law.name} {key}")}:
                laws.setdefault(name, []).append(law)
        return laws

    @cached_property
    def _known(self) -> list[tuple[Law, KnownCode | None]]:
        return [(law, law.known) for law in self.all if law.name.isascii()]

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
            dated = ((law, years_in(law.name or law.code.jurisdiction.key)) for law in found)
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
    law = Law(provision.code, provision.code.name)
    if ancestors and ancestors[0].level == "code" and ancestors[0].heading:
        part = Law(provision.code, ancestors[0].heading)
        law = part if not law.name or (part.known and part.known.subject) else law
    known = law.known
    level = known.title_level if known else "title"
    title = next((above.number for above in ancestors if above.level == level), "")
    name = law.name or provision.jurisdiction.key
    is_title_needed = known or (provision.number.isalnum() and provision.level == "section")
    return proper_citation(name, provision.number, pinpoint, title if is_title_needed else "", provision.level, known)
