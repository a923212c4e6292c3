"""What the form of an answer sends."""

import re
from datetime import date
from typing import Any

from django import forms
from django.utils.translation import gettext

from lexweave.errors import InvalidInput
from lexweave.formats.surveys import MAX_NOTE_LENGTH
from lexweave.statutes.models import Jurisdiction
from lexweave.surveys.answering.desks import PeriodAnswer
from lexweave.surveys.cells.citing import Cited, Outside
from lexweave.surveys.dates.period_names import known_effective, known_until
from lexweave.surveys.models import REVIEWERS_ACTIONS, Action, Question

# A form is for the period that holds on a day, for one that is added, or for a cell that had none.
NEW, FIRST = "new", "first"
# It draws the form again with the law of the dates that were typed, and saves nothing.
REDRAW = "redraw"
# A provision's primary key, and a number after it if the provision is cited more than once.
_CARD = re.compile(r"([0-9]{1,18})(?:\.[0-9]{1,2})?")


class AnswerForm(forms.Form):
    action = forms.ChoiceField(choices=[(name, name) for name in (*map(str, REVIEWERS_ACTIONS), REDRAW)])
    seen = forms.CharField()
    period = forms.CharField(required=False)
    effective = forms.DateField(required=False, input_formats=["%Y-%m-%d"])
    until = forms.DateField(required=False, input_formats=["%Y-%m-%d"])
    note = forms.CharField(required=False, max_length=MAX_NOTE_LENGTH)
    no_such_law = forms.BooleanField(required=False)
    searches = forms.CharField(required=False)

    def answer(self, question: Question) -> list[str | int]:
        """A page sends the options' ids. One that an earlier release drew sends their words."""
        if not question.has_options:
            return list(self._values("option"))
        ids = [int(id) for id in self._values("option") if id.isdecimal() and len(id) < 10]
        return [*ids, *self._values("answer")]

    def evidence(self, jurisdiction: Jurisdiction) -> list[Cited]:
        """In the order of the page."""
        cards = {card: int(match[1]) for card in self._values("cite") if (match := _CARD.fullmatch(card))}
        provisions = jurisdiction.provisions.select_related("edition", "code").in_bulk(list(cards.values()))
        parts = ("quote", "cited-by", "quoted-by", "pinpoint")
        return [
            Cited(provisions[pk], *(self.data.get(f"{name}-{card}", "") for name in parts))
            for card, pk in cards.items()
            if pk in provisions
        ]

    def sources(self) -> list[Outside]:
        columns = (self._values(f"source-{name}") for name in Outside._fields)
        return [Outside(*row) for row in zip(*columns, strict=False) if any(part.strip() for part in row)]

    def fields_to_save(
        self, question: Question, jurisdiction: Jurisdiction, shown: PeriodAnswer | None
    ) -> dict[str, Any]:
        """Those of `decide`. `shown` is the period that the form is for."""
        data = self.cleaned_data
        is_corrected = shown is not None and data["period"] not in ("", FIRST)
        fields = {
            "note": data["note"],
            "seen": data["seen"],
            "period": shown.first_day if shown and is_corrected else None,
        }
        if data["action"] == Action.REOPENED:
            is_untouched = shown and shown.given and data["note"] == shown.given.note
            return fields | {"note": "" if is_untouched else data["note"]}
        fields["effective"], fields["until"] = self._dates(shown if is_corrected else None)
        fields["sources"] = self.sources()
        searches = data["searches"].splitlines()
        if data["action"] == Action.SILENT:
            return fields | {"searched": searches or None}
        evidence = self.evidence(jurisdiction)
        if len(evidence) < len(set(self._values("cite"))):
            raise InvalidInput(gettext("Cite only provisions of {jurisdiction}.").format(jurisdiction=jurisdiction))
        searched = searches if data["no_such_law"] else None
        return fields | {"answer": self.answer(question), "evidence": evidence, "searched": searched}

    def _dates(self, corrected: PeriodAnswer | None) -> tuple[date | None, date | None]:
        effective, until = self.cleaned_data["effective"], self.cleaned_data["until"]
        if corrected:
            # A day that only stands in for an unknown one is not shown, so an empty field keeps it.
            if not effective and not known_effective(corrected.dates):
                effective = corrected.dates.effective
            if not until and not known_until(corrected.dates):
                until = corrected.dates.until
        was_dated = corrected and (corrected.dates.effective or corrected.dates.until)
        if not (effective or until) and (was_dated or self.cleaned_data["period"] == NEW):
            raise InvalidInput(gettext("Give the first or the last day of this period."))
        return effective, until

    def _values(self, name: str) -> list[str]:
        return self.data.getlist(name)  # type: ignore[attr-defined]
