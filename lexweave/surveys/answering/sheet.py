"""What the form of one cell shows: a period, what stands for it, and what the person has entered."""

from datetime import date
from typing import Any

from django.urls import reverse
from django.utils.dateparse import parse_date

from lexweave.statutes.models import Edition
from lexweave.statutes.proper_citations import citations_of
from lexweave.surveys.answering import offers as cards
from lexweave.surveys.answering.desks import Coder, Desk, PeriodAnswer
from lexweave.surveys.answering.form import FIRST, NEW, AnswerForm
from lexweave.surveys.cells.citing import Outside
from lexweave.surveys.cells.drafts import draft_revision, last_step_by
from lexweave.surveys.cells.grid import Entry, Grid, counts_of
from lexweave.surveys.dates.dated import DatedRow
from lexweave.surveys.dates.dating import law_day
from lexweave.surveys.dates.period_names import known_effective, known_until, period_name
from lexweave.surveys.dates.periods import DAY
from lexweave.surveys.dates.timeline import Stretch, opening_on, timeline_of
from lexweave.surveys.evidence.records import is_withheld, proposer_of, records_of
from lexweave.surveys.models import Action, Cell, Decision, Draft


def day_in(text: str) -> date | None:
    try:
        return parse_date(text)
    except ValueError:
        return None


class Sheet:
    """`asked` is a day, `NEW` or empty. A draft's own period comes first, since a cell has one draft for a person."""

    def __init__(self, desk: Desk, cell: Cell, form: AnswerForm, asked: str) -> None:
        self.desk = desk
        self.cell = cell
        self.form = form
        # Read before all else, so that it is never newer than what is shown.
        self.version = desk.version(cell)
        self.is_saved = False
        self.periods = desk.periods(cell)
        self.draft = desk.drafts.filter(cell=cell).first()
        chosen = self.draft.period if self.draft else asked
        if form.is_bound:
            chosen = form["period"].value() or ""
        self.shown = self._period(chosen)
        self.unanswered_day = None if self.shown else day_in(asked)
        self.is_held_by_draft = bool(asked and not form.is_bound and self._period(asked) != self.shown)
        if chosen == FIRST or not self.periods:
            self.period = FIRST
        else:
            self.period = self.shown.first_day.isoformat() if self.shown else NEW

    def _period(self, chosen: str) -> PeriodAnswer | None:
        if day := day_in(chosen):
            return next((period for period in self.periods if period.holds_on(day)), None)
        return self.periods[-1] if self.periods and chosen != NEW else None

    def context(self) -> dict[str, Any]:
        desk = self.desk
        cell = self.cell
        question = self.cell.question
        history = desk.history(cell).prefetch_related("supports__provision", "supports__edition")
        given = self.shown.given if self.shown else None
        earlier = given or history.filter(action__in=[Action.CONFIRMED, Action.SILENT]).first()
        program = self._for_coder(desk) if isinstance(desk, Coder) else self._for_reviewer()
        entered = self._entered(program.get("entry"))
        entered.setdefault("note", earlier.note if earlier and self.shown else "")
        day = self._law_day(entered["until"])
        cited = cards.cited_offers(earlier, desk.user, is_standing=bool(given)) if earlier else []
        # Only the latest law is searched, and what was found there is no evidence of an earlier day's.
        offers = cards.offers([] if day else program["found"], cited, entered.pop("entered"), day)
        users_step = last_step_by(desk.user, cell, desk.is_coder)
        steps = list(history)[::-1]
        shown_day = self.shown.first_day if self.shown else None
        return {
            **program,
            **entered,
            "desk": desk,
            "survey": desk.survey,
            "cell": cell,
            "cell_url": desk.cell_url(cell.pk),
            "jurisdiction_url": desk.jurisdiction_url(cell.jurisdiction_id),
            "question": question,
            "form": self.form,
            "answer": question.options_of(entered["answer_ids"]) if question.has_options else [entered["typed_answer"]],
            "offers": offers,
            "citations": citations_of([offer.provision for offer in offers]),
            "has_law": cell.jurisdiction.provisions.exists(),
            "is_law_undated": bool(entered["until"]) and self._has_undated_law(),
            "law_day": day.isoformat() if day else "",
            "is_law_later": not day and self._has_later_law(self.unanswered_day),
            "period": self.period,
            "shown": self.shown,
            "period_name": period_name(self.shown.dates) if self.shown else "",
            "timeline": self._timeline(),
            "opening": opening_on(steps, shown_day) if shown_day else None,
            "is_held_by_draft": self.is_held_by_draft,
            "seen": self.version,
            "changed": desk.what_changed(cell, entered["built_on"]) if entered["built_on"] != self.version else "",
            "lost_option": not set(entered["answer_ids"]) <= set(question.option_ids),
            "draft": self.draft,
            "draft_revision": draft_revision(self.draft),
            "users_step": users_step.pk if users_step else 0,
            "history": history,
        }

    def _timeline(self) -> list[Stretch]:
        if self.desk.is_coder:
            return [_own_stretch(self.cell, period, period == self.shown) for period in self.periods]
        if self.shown:
            return timeline_of(self.cell, self.shown.first_day)
        return [stretch._replace(is_shown=False) for stretch in timeline_of(self.cell)]

    def _law_day(self, typed_until: str) -> date | None:
        """The period's last day, or None if it has the latest law."""
        until = day_in(typed_until)
        if self.shown and not typed_until and not known_until(self.shown.dates):
            until = self.shown.dates.until
        day = law_day([period.dates for period in self.periods], until)
        return day if self._has_later_law(day) else None

    def _has_later_law(self, day: date | None) -> bool:
        editions = Edition.objects.filter(code__jurisdiction=self.cell.jurisdiction)
        return day is not None and editions.filter(starts__gt=day).exists()

    def _has_undated_law(self) -> bool:
        """An undated first edition counts as the law of every earlier day."""
        return Edition.objects.filter(code__jurisdiction=self.cell.jurisdiction, starts=date.min).exists()

    def _for_reviewer(self) -> dict[str, Any]:
        question = self.cell.question
        day = self.shown.first_day if self.shown and self.shown != self.periods[-1] else None
        column = Grid(self.desk.survey, [question], quotes=True, as_of=day).column(question)
        entry = next(entry for entry in column if entry.cell == self.cell)
        found = cards.found_offers(entry.cell)
        context: dict[str, Any] = {"counts": counts_of(column)}
        if self.desk.survey.assignments.filter(coder=self.desk.user, jurisdiction=self.cell.jurisdiction).exists():
            context["coding_url"] = reverse(Coder.cell_route, args=[question.survey_id, self.cell.pk])
        if self.period == NEW:
            return context | {"found": found}
        return context | {"entry": entry, "found": [*cards.ticked_by_program(entry), *found]}

    def _for_coder(self, desk: Coder) -> dict[str, Any]:
        """A coder who may see a proposal reads it, and still has to give the answer and tick its evidence."""
        cell = desk.visible(self.cell)
        is_latest = not (self.shown and self.shown.dates.until)
        records = records_of(desk.survey) if cell.proposals else {}
        proposals = (each for each in cell.proposals if not is_withheld(records, proposer_of(each), cell.question_id))
        return {"found": cards.found_offers(cell), "proposal": next(proposals, None) if is_latest else None}

    def _entered(self, entry: Entry | None) -> dict[str, Any]:
        """What was just refused, or else the person's draft, or else what stands."""
        if self.form.is_bound:
            return self._refused()
        standing = self._standing(entry)
        return standing | _drafted(self.draft) if self.draft else standing

    def _refused(self) -> dict[str, Any]:
        form, question = self.form, self.cell.question
        answer = form.answer(question)
        words = [value for value in answer if isinstance(value, str)]
        return {
            **{name: form[name].value() or "" for name in ("note", "effective", "until", "searches", "no_such_law")},
            "built_on": form["seen"].value() or "",
            "answer_ids": [value for value in answer if isinstance(value, int)] or question.ids_of(words),
            "typed_answer": "".join(words[:1]),
            "sources": form.sources(),
            "entered": cards.typed_offers(form.evidence(self.cell.jurisdiction)),
        }

    def _standing(self, entry: Entry | None) -> dict[str, Any]:
        shown = self.shown
        answer = shown.answer if shown and shown.given else []
        searched = shown.given.searched if shown and shown.given else None
        if entry and entry.method:
            answer, searched = entry.answer, entry.searched
        effective, until = (known_effective(shown.dates), known_until(shown.dates)) if shown else self._gap()
        return {
            "built_on": self.version,
            "answer_ids": self.cell.question.ids_of(answer),
            "typed_answer": "".join(answer[:1]),
            "effective": str(effective or ""),
            "until": str(until or ""),
            "sources": [Outside(**source) for source in shown.given.sources] if shown and shown.given else [],
            "no_such_law": searched is not None and bool(answer),
            "searches": "\n".join(searched or []),
            "is_search_proposed": bool(entry and entry.method and searched),
            "entered": None,
        }

    def _gap(self) -> tuple[date | None, date | None]:
        """The unanswered days around the one that was asked for, so that the law shown is theirs and not today's."""
        if not (day := self.unanswered_day):
            return None, None
        before = [period.dates for period in self.periods if period.first_day < day]
        after = [period.dates for period in self.periods if period.first_day > day]
        ended = known_until(before[-1]) if before else None
        begins = known_effective(after[0]) if after else None
        return ended + DAY if ended else None, begins - DAY if begins else None


def _own_stretch(cell: Cell, period: PeriodAnswer, is_shown: bool) -> Stretch:
    dates = period.dates
    row = DatedRow(cell.jurisdiction, dates.effective, dates.until, [], dates.effective_dating, dates.until_dating)
    if period.given is None:
        return Stretch(row, "unanswered", None, is_shown)
    return Stretch(row, period.given.action, Decision(action=period.given.action, answer=period.answer), is_shown)


def _drafted(draft: Draft) -> dict[str, Any]:
    entered = {
        "built_on": draft.version,
        "answer_ids": draft.answer_ids,
        "typed_answer": draft.typed_answer,
        "note": draft.note,
        "sources": [Outside(**source) for source in draft.sources],
        "no_such_law": draft.no_such_law,
        "searches": "\n".join(draft.searches),
        "entered": cards.drafted_offers(draft),
    }
    # A draft that names no period is of a release that had no dates.
    if draft.period:
        entered |= {"effective": str(draft.effective or ""), "until": str(draft.until or "")}
    return entered
