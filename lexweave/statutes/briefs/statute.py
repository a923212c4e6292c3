"""What the check says of one statute."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from django.utils.translation import gettext_lazy

from lexweave.statutes.cited_subsections import CitedSubsection
from lexweave.statutes.models import Provision


class Kind(StrEnum):
    REPEALED_THEN = "repealed_then"
    REPEALED_SINCE = "repealed_since"
    NOT_YET_IN_FORCE = "not_yet_in_force"
    NO_SUCH_PROVISION = "no_such_provision"
    NO_SUCH_PINPOINT = "no_such_pinpoint"
    AMENDED_SINCE = "amended_since"
    RENUMBERED_SINCE = "renumbered_since"
    AMBIGUOUS = "ambiguous"
    TEXT_UNKNOWN = "text_unknown"
    LAW_NOT_LOADED = "law_not_loaded"
    DATE_APPROXIMATE = "date_approximate"


LABELS = {
    Kind.REPEALED_THEN: gettext_lazy("Already repealed"),
    Kind.REPEALED_SINCE: gettext_lazy("Repealed since"),
    Kind.NOT_YET_IN_FORCE: gettext_lazy("Not yet in force"),
    Kind.NO_SUCH_PROVISION: gettext_lazy("No such provision"),
    Kind.NO_SUCH_PINPOINT: gettext_lazy("No such subsection"),
    Kind.AMENDED_SINCE: gettext_lazy("Amended since"),
    Kind.RENUMBERED_SINCE: gettext_lazy("Renumbered since"),
    Kind.AMBIGUOUS: gettext_lazy("Ambiguous"),
    Kind.TEXT_UNKNOWN: gettext_lazy("Text not known"),
    Kind.LAW_NOT_LOADED: gettext_lazy("Law not loaded"),
    Kind.DATE_APPROXIMATE: gettext_lazy("Date approximate"),
}
# These say that the citation is wrong or dead. The others ask for a look.
GRAVE = {Kind.REPEALED_THEN, Kind.REPEALED_SINCE, Kind.NOT_YET_IN_FORCE, Kind.NO_SUCH_PROVISION, Kind.NO_SUCH_PINPOINT}


class Flag(NamedTuple):
    kind: Kind
    message: str

    @property
    def label(self) -> str:
        return str(LABELS[self.kind])

    @property
    def is_grave(self) -> bool:
        return self.kind in GRAVE


class Candidate(NamedTuple):
    citation: str
    provision: Provision


@dataclass
class CitedStatute:
    citation: str
    jurisdiction: str | None
    # With the id that it had on the day.
    provision: Provision | None = None
    # Each form in which the text cites it, and how often.
    cited: dict[str, int] = field(default_factory=dict)
    pinpoints: list[str] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    candidates: list[Candidate] = field(default_factory=list)
    # None unless it is known to have been law on the day.
    text: str | None = None
    heading: str = ""
    subsections: list[CitedSubsection] = field(default_factory=list)
    # The paths of those cited that read otherwise today.
    changed: list[str] = field(default_factory=list)
    number_today: str = ""
    url: str = ""
    redline_url: str = ""

    @property
    def count(self) -> int:
        return sum(self.cited.values())

    @property
    def passages(self) -> list[tuple[str, str]]:
        """The path and the words of each cited subsection."""
        text = self.text or ""
        return [(path, text[slice(*span)]) for path, span in self.subsections if span]

    def flag(self, kind: Kind, message: str, **values: object) -> None:
        self.flags.append(Flag(kind, message.format(**values)))
