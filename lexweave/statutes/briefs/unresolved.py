"""Why a citation opens no provision. A gap in what is loaded must not be reported as a fault of the brief."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import date

from django.db.models import Min
from django.utils.translation import gettext

from lexweave.statutes.briefs.statute import CitedStatute, Kind
from lexweave.statutes.citing import Resolved
from lexweave.statutes.laws import Law
from lexweave.statutes.models import Edition, Provision


class Coverage:
    """The titles of these codes that are loaded, and how far back their editions reach."""

    def __init__(self, codes: Collection[int]) -> None:
        editions = Edition.objects.filter(code__in=codes).values_list("code")
        self.first_days: dict[int, date] = dict(editions.annotate(first=Min("starts")))
        self.titles: dict[int, set[str]] = defaultdict(set)
        for code, number in Provision.objects.filter(code__in=codes, level="title").values_list("code", "number"):
            self.titles[code].add(number.lstrip("0").upper())

    def title_lacking(self, cited: Resolved, laws: Sequence[Law]) -> str:
        """The number of a state's section, such as 13-17-102, begins with its title."""
        leading = re.match(r"(\w+)[-.]\w+[-.]", cited.written.number)
        title = cited.written.title or (leading[1].lstrip("0").upper() if leading else "")
        loaded = [self.titles[law.code.pk] for law in laws]
        return title if all(loaded) and not any(title in titles for titles in loaded) else ""


def flag_unresolved(
    statute: CitedStatute, cited: Resolved, fitting: int, laws: Sequence[Law], coverage: Coverage, day: date
) -> None:
    """`laws` are those in which it was sought, and `fitting` counts the provisions that it may mean."""
    if cited.missing:
        statute.flag(Kind.LAW_NOT_LOADED, gettext("{law} is not loaded."), law=cited.missing)
    elif not laws and not cited.written.law:
        statute.flag(Kind.AMBIGUOUS, gettext("The citation does not say which law it means."))
    elif fitting:
        statute.flag(Kind.AMBIGUOUS, gettext("{count} loaded provisions fit it, and none was chosen."), count=fitting)
    elif laws and (title := coverage.title_lacking(cited, laws)):
        law = laws[0].known.name if laws[0].known else str(laws[0].code)
        statute.flag(Kind.LAW_NOT_LOADED, gettext("Title {title} of {law} is not loaded."), title=title, law=law)
    elif laws and all(coverage.first_days.get(law.code.pk, date.min) > day for law in laws):
        statute.flag(Kind.TEXT_UNKNOWN, gettext("No loaded edition is as old as that day."))
    elif cited.of_other_days:
        statute.flag(
            Kind.NO_SUCH_PROVISION, gettext("No provision had this number on that day. Another day's is offered.")
        )
    else:
        statute.flag(Kind.NO_SUCH_PROVISION, gettext("What is loaded of this law has no provision with this number."))
