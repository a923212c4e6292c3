"""Several people with stale pages against a simple model of a survey with one question.

No act of a person is overwritten unless they or an admin saw it, and nothing stands in a person's name that they did
not do.
"""

from contextlib import nullcontext
from dataclasses import dataclass, field, replace

import pytest
from django.db import transaction
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from lexweave.accounts.models import User
from lexweave.accounts.users import user_for_import
from lexweave.errors import Conflict, InvalidInput
from lexweave.formats.surveys import checked_question, read_answers
from lexweave.ml.monitor import Monitor
from lexweave.statutes.importing import import_code
from lexweave.statutes.models import Jurisdiction
from lexweave.statutes.selection import Selection
from lexweave.surveys.cells.citing import Cited
from lexweave.surveys.cells.deciding import decide
from lexweave.surveys.cells.drafts import save_draft
from lexweave.surveys.cells.grid import Grid
from lexweave.surveys.cells.history import version_of
from lexweave.surveys.editing import save_survey
from lexweave.surveys.importing import import_answers
from lexweave.surveys.models import Cell, Decision, Draft, Question, Survey
from lexweave.surveys.questions import add_question, change_question, question_revision
from tests.samples import node, provision, source

PEOPLE, JURISDICTIONS, SECTIONS, WORDS = ("ann", "bob"), ("north", "south"), ("1", "2"), ("A", "B", "C", "D", "E")
people, jurisdictions, sections = map(st.sampled_from, (PEOPLE, JURISDICTIONS, SECTIONS))
picks = st.integers(0, 2)


@dataclass(frozen=True)
class Answer:
    user: str
    # Empty where the code is silent.
    given: list
    now: list
    section: str
    mapped_by: tuple = ()


@dataclass
class CellState:
    answer: Answer | None = None
    # Undated amendments of one day share a period, so only the answer that the first of them ends stays as the past.
    past: Answer | None = None
    was_amended: bool = False
    # It counts everything that someone with an open page has not seen.
    changes: int = 0
    # Each is (user, action, answer).
    history: list = field(default_factory=list)
    decided_at: dict = field(default_factory=dict)


@dataclass(frozen=True)
class Page:
    version: str
    changes: int
    options: dict
    revision: str
    wording: tuple


def refused_if(condition, error):
    return pytest.raises(error) if condition else nullcontext()


class Surveying(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.savepoint = transaction.savepoint()
        self.survey = Survey.objects.get()
        self.users = {user.username: user for user in User.objects.all()}
        self.text, self.options = "Which?", ["A", "B", "C"]
        self.states = {jurisdiction: CellState() for jurisdiction in JURISDICTIONS}
        self.drafts, self.under_way, self.pages = {}, [], {}
        self.clock = 0
        for person in PEOPLE:
            for jurisdiction in JURISDICTIONS:
                self.open_page(person, jurisdiction)

    def teardown(self):
        transaction.savepoint_rollback(self.savepoint)

    def cell(self, jurisdiction):
        return Cell.objects.select_related("question", "jurisdiction").get(jurisdiction__key=jurisdiction)

    def tick(self):
        self.clock += 1
        return self.clock

    def happens(self, jurisdiction, user, action, answer):
        state = self.states[jurisdiction]
        state.answer = answer
        state.changes += 1
        state.history.append((user, action, answer.now if answer else []))

    @rule(person=people, jurisdiction=jurisdictions)
    def open_page(self, person, jurisdiction):
        cell = self.cell(jurisdiction)
        self.pages[person, jurisdiction] = Page(
            version_of(cell),
            self.states[jurisdiction].changes,
            cell.question.options_by_id,
            question_revision(cell.question),
            (self.text, self.options),
        )

    def page(self, person, jurisdiction, reloads):
        if reloads:
            self.open_page(person, jurisdiction)
        return self.pages[person, jurisdiction]

    @rule(
        person=people,
        jurisdiction=jurisdictions,
        reloads=st.booleans(),
        action=st.sampled_from(["confirmed", "confirmed", "silent", "reopened"]),
        pick=picks,
        section=sections,
    )
    def review(self, person, jurisdiction, reloads, action, pick, section):
        page, state = self.page(person, jurisdiction, reloads), self.states[jurisdiction]
        ids, given, evidence = [], [], []
        if action == "confirmed":
            ids = [list(page.options)[pick]]
            given = [page.options[ids[0]]]
            evidence = [Cited(provision(section, jurisdiction))]
        is_stale = page.changes != state.changes
        is_refused = is_stale or (action == "reopened" and state.answer is None)
        with refused_if(is_refused, Conflict if is_stale else InvalidInput):
            decide(self.cell(jurisdiction), self.users[person], action, ids, evidence, seen=page.version)
        if not is_refused:
            answer = None if action == "reopened" else Answer(person, given, given, section if given else "")
            self.happens(jurisdiction, person, action, answer)
            state.decided_at[person] = state.changes
            self.drafts.pop((person, jurisdiction), None)

    @rule(person=people, jurisdiction=jurisdictions, reloads=st.booleans(), is_delayed=st.booleans())
    def type_draft(self, person, jurisdiction, reloads, is_delayed):
        self.under_way.append((person, jurisdiction, self.page(person, jurisdiction, reloads), f"note {self.tick()}"))
        if not is_delayed:
            self.deliver(*self.under_way.pop())

    @precondition(lambda self: self.under_way)
    @rule()
    def draft_arrives_late(self):
        self.deliver(*self.under_way.pop(0))

    def deliver(self, person, jurisdiction, page, note):
        has_decided = self.states[jurisdiction].decided_at.get(person, 0) > page.changes
        # A page that was opened without a draft must not replace one, and one that knows the draft names no revision.
        is_blind = self.clock % 2 == 1
        is_refused = has_decided or (is_blind and (person, jurisdiction) in self.drafts)
        with refused_if(is_refused, Conflict):
            save_draft(
                self.cell(jurisdiction), self.users[person], page.version, note=note, revision="" if is_blind else None
            )
        if not is_refused:
            self.drafts[person, jurisdiction] = (page.version, note)

    @rule(
        person=people,
        reloads=st.booleans(),
        options=st.permutations(WORDS).map(lambda shuffled: shuffled[:3]),
        rewords=st.booleans(),
        intent=st.sampled_from(["flag", "flag", "mapping", "mapping", "new meaning"]),
        mapped_to=st.lists(st.none() | picks, min_size=3, max_size=3),
    )
    def edit(self, person, reloads, options, rewords, intent, mapped_to):
        page = self.page(person, JURISDICTIONS[0], reloads)
        old_text, old = page.wording
        text = f"Which {self.tick()}?" if rewords else old_text
        row = checked_question("q", text, "single", options)
        mapping = {}
        if intent == "mapping":
            mapping = {option: None if to is None else options[to] for option, to in zip(old, mapped_to, strict=True)}
            row = replace(row, mapping=mapping)
        elif intent == "flag":
            mapping = {option: option for option in old if option in options}
            differing = [pair for pair in zip(old, options, strict=True) if pair[0] != pair[1]]
            mapping |= dict(differing) if len(differing) == 1 else {}
            row = replace(row, same_meaning=True)
        is_stale = page.wording != (self.text, self.options)
        with refused_if(is_stale, Conflict):
            change_question(Question.objects.get(), row, self.users[person], page.revision)
        if is_stale or (text, options) == page.wording:
            return
        self.text, self.options = text, options
        for state in self.states.values():
            state.changes += 1
            steps = []
            for period in ("past", "answer"):
                if answer := getattr(state, period):
                    now = [mapping.get(option) for option in answer.now]
                    is_kept = intent != "new meaning" and None not in now
                    kept = replace(answer, now=now, mapped_by=(*answer.mapped_by, person)) if is_kept else None
                    setattr(state, period, kept)
                    steps.append((person, "mapped", now) if is_kept else (person, "reopened", []))
            state.history += sorted(steps, key=lambda step: step[1] == "reopened")

    @rule(jurisdiction=jurisdictions, section=sections)
    def amend(self, jurisdiction, section):
        import_code([source([node(section, None, f"Wording {self.tick()}.", jurisdiction)])])
        state = self.states[jurisdiction]
        state.changes += 1
        if state.answer and state.answer.section in ("", section):
            if not state.was_amended:
                state.past, state.was_amended = state.answer, True
            self.happens(jurisdiction, None, "reopened", None)

    @rule(person=people, jurisdiction=jurisdictions, pick=picks, replaces=st.booleans(), is_overtaken=st.booleans())
    def import_file(self, person, jurisdiction, pick, replaces, is_overtaken):
        """An admin who asks to replace has answered for what is there at the start, but not for what comes later."""
        state, given, machine = self.states[jurisdiction], [self.options[pick]], self
        row = {"question": "q", "jurisdiction": jurisdiction, "answer": given, "evidence": ["1"], "user": person}
        is_same = state.answer and (state.answer.now, state.answer.section) == (given, "1")
        is_refused = state.history and not replaces and not is_same

        class Overtaken(Monitor):
            def progress(self, fraction, message):
                if is_overtaken and fraction == 0:
                    machine.review("bob", jurisdiction, reloads=True, action="silent", pick=0, section="")

        with refused_if(is_refused, InvalidInput):
            import_answers(self.survey, read_answers(source([row])), replace=replaces, monitor=Overtaken())
        if not (is_refused or is_same or is_overtaken):
            self.happens(jurisdiction, person, "confirmed", Answer(person, given, given, "1"))

    @invariant()
    def each_cell_says_what_people_did(self):
        for entry in Grid(self.survey).entries:
            row, shown = entry.as_row(), None
            if row["user"]:
                editors = tuple(step["user"] for step in row["mappings"])
                shown = Answer(
                    row["user"], row["given"]["answer"], row["answer"] or [], "".join(row["evidence"]), editors
                )
            assert shown == self.states[row["jurisdiction"]].answer

    @invariant()
    def the_history_has_every_act_and_no_other(self):
        steps = Decision.objects.order_by("cell__jurisdiction__key", "pk").values_list(
            "made_by__username", "action", "answer"
        )
        assert list(steps) == [step for state in self.states.values() for step in state.history]

    @invariant()
    def each_draft_is_its_authors_last(self):
        stored = Draft.objects.values_list("user__username", "cell__jurisdiction__key", "version", "note")
        assert {
            (person, jurisdiction): (version, note) for person, jurisdiction, version, note in stored
        } == self.drafts


@pytest.mark.either_stack
def test_no_act_is_overwritten_unseen_and_none_is_invented(db):
    import_code(
        [
            source(
                [
                    node(section, None, "Wording.", jurisdiction)
                    for jurisdiction in JURISDICTIONS
                    for section in SECTIONS
                ]
            )
        ]
    )
    survey = save_survey(Survey(name="model"), Selection.of(Jurisdiction.objects.all(), []))
    add_question(survey, checked_question("q", "Which?", "single", ["A", "B", "C"]))
    for person in PEOPLE:
        user_for_import(person)
    seeded = settings(
        derandomize=True,
        database=None,
        deadline=None,
        max_examples=30,
        stateful_step_count=30,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(Surveying, settings=seeded)
