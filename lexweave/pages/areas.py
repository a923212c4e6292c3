"""The site's areas, which are what people come to do, and the pages of each."""

from dataclasses import dataclass
from enum import Enum, auto

from django.urls import reverse
from django.utils.translation import gettext_lazy, pgettext_lazy

from lexweave.pages.texts import Text


class Audience(Enum):
    EVERYONE = auto()
    CODERS = auto()
    ANALYSTS = auto()
    ADMINS = auto()


@dataclass(frozen=True)
class Page:
    label: Text
    route: str
    audience: Audience = Audience.EVERYONE
    # The other addresses that count as this page's.
    prefixes: tuple[str, ...] = ()

    @property
    def url(self) -> str:
        return reverse(self.route)

    def holds(self, path: str) -> bool:
        return path.startswith((self.url, *self.prefixes))


@dataclass(frozen=True)
class Area:
    label: Text
    pages: tuple[Page, ...]
    is_administration: bool = False

    def shown_to(self, audiences: set[Audience]) -> "Area":
        pages = tuple(page for page in self.pages if page.audience in audiences)
        return Area(self.label, pages, self.is_administration)


AREAS = (
    Area(
        pgettext_lazy("area", "Law"),
        (
            Page(gettext_lazy("Codes"), "jurisdictions", prefixes=("/provisions/",)),
            Page(gettext_lazy("Search"), "search"),
            Page(gettext_lazy("Find"), "find"),
            Page(gettext_lazy("Cite check"), "check-citations"),
        ),
    ),
    Area(pgettext_lazy("area", "Tagging"), (Page(gettext_lazy("Projects"), "projects"),)),
    Area(
        pgettext_lazy("area", "Studies"),
        (
            Page(gettext_lazy("Surveys"), "surveys", Audience.ANALYSTS, ("/releases/",)),
            Page(gettext_lazy("Coding"), "coding-work", Audience.CODERS),
        ),
    ),
    Area(
        gettext_lazy("Compare"),
        (Page(gettext_lazy("Compare"), "alignments", Audience.ANALYSTS, ("/correspondences/", "/borrowings/")),),
    ),
    Area(
        gettext_lazy("Predict"),
        (
            Page(pgettext_lazy("area", "Facts of a case"), "predict", Audience.ANALYSTS, ("/batches/",)),
            Page(gettext_lazy("Cases"), "datasets", Audience.ANALYSTS, ("/cases/",)),
            Page(gettext_lazy("Models"), "models", Audience.ANALYSTS, ("/comparisons/",)),
        ),
    ),
    Area(
        pgettext_lazy("area", "Administration"),
        (
            Page(gettext_lazy("Jobs"), "jobs", Audience.ADMINS),
            Page(gettext_lazy("Users"), "users", Audience.ADMINS),
            Page(gettext_lazy("Status"), "status", Audience.ADMINS, ("/audit/",)),
        ),
        is_administration=True,
    ),
)
