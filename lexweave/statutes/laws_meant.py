"""Which loaded law a reference in a statute means. Unlike a typed citation, it is read from where it stands."""

import re
from functools import cached_property

from lexweave.formats.chinese_citations import name_at_end
from lexweave.formats.law_names import codes_named, has_subjects, is_chinese, is_generic, name_key, split_state
from lexweave.formats.references import Target
from lexweave.statutes.laws import Law, Laws
from lexweave.statutes.models import Provision

# A state calls parts of its own code the "Probate Code" or the "Landlord and Tenant Law".
_PART_OF_A_CODE = re.compile(r"(?!Uniform|Internal|United).*\b(Code|Statutes|Laws?)\b")


class LawsMeant:
    """Make one for each request. It reads nothing until a reference names a law."""

    def __init__(self) -> None:
        self._laws = Laws()

    @cached_property
    def _by_code(self) -> dict[int, Law]:
        return {law.code.pk: law for law in self._laws.all if not law.top}

    def named(self, written: str) -> list[Law]:
        """In any jurisdiction."""
        if is_chinese(written):
            written = name_at_end(written, lambda name: bool(self._laws.named(name)))
        return self._laws.named(written)

    def is_own_code(self, code_pk: int, target: Target) -> bool:
        """Whether it names no law, or the citing code by a name that the code was not loaded under."""
        if not target.law:
            return True
        if target.number.isalnum() or (home := self._by_code.get(code_pk)) is None:
            return False
        if any(_is_at_home(law, home) for law in self.named(target.law)):
            return False
        if codes := codes_named(target.law):
            may_be_any = home.is_nameless and not home.is_outside_america
            return may_be_any and target.law.isupper() and all(code.jurisdiction != "us" for code in codes)
        is_elsewhere = split_state(target.law)[0] not in ("", home.state) or any(
            _is_named_from_abroad(law, target.law) for law in self.named(target.law)
        )
        is_other_subject = has_subjects(home.state) and not is_generic(target.law)
        return (
            "-" in target.number and bool(_PART_OF_A_CODE.match(target.law)) and not (is_elsewhere or is_other_subject)
        )

    def of(self, source: Provision, name: str) -> list[Law]:
        """Those of one code, or none where the name leaves a doubt."""
        if (home := self._by_code.get(source.code_id)) is None:
            return []
        named = self.named(name)
        # Utah's "Constitution" is not Idaho's, and "I.C." may be Indiana's code as well as Idaho's.
        is_unique = len(codes_named(name)) <= 1
        for laws in (
            [law for law in named if law.code == home.code],
            [law for law in named if law.code.jurisdiction_id == source.jurisdiction_id],
            [law for law in named if _is_at_home(law, home)],
            [law for law in named if is_unique and _is_named_from_abroad(law, name)],
        ):
            if laws:
                return laws if len({law.code for law in laws}) == 1 else []
        return []


def _is_at_home(law: Law, home: Law) -> bool:
    """One place may have been loaded under several keys."""
    here, there = home.code.jurisdiction, law.code.jurisdiction
    return here == there or here.place == there.place != "" or home.state == law.state != ""


def _is_named_from_abroad(law: Law, name: str) -> bool:
    """Another jurisdiction's "Penal Code" is not the one meant. A name that says whose it is means the same to all."""
    jurisdiction = law.code.jurisdiction
    if name.isupper() or codes_named(name) or "Convention" in name or split_state(name)[0] == law.state != "":
        return True
    names = (name_key(name_or_key) for name_or_key in (jurisdiction.name, jurisdiction.key) if len(name_or_key) > 3)
    return any(name_or_key and name_or_key in name_key(name) for name_or_key in names)
