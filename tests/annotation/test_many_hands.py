"""Random work by two annotators and an admin, from stale tabs, against a model of what each of them decided.

The model knows tags by id alone. It says of each request whether it must be stored or refused, so the test fails if an
act is overwritten unseen, if someone has a tag that they did not give, or if a save is refused without need.
"""

from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import datetime

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from lexweave.annotation.gold.settling import judgments_revision, settle
from lexweave.annotation.importing import import_tags
from lexweave.annotation.judging.judgment_states import states_of, with_held_tags
from lexweave.annotation.judging.judgments import save_judgment
from lexweave.annotation.models import Tag, TagChange
from lexweave.annotation.tags import retagging
from lexweave.annotation.tags.tag_references import TagReference
from lexweave.annotation.team.projects import save_project
from lexweave.errors import Conflict
from tests.samples import provision, source, tagged

GOLD = None
PEOPLE = ["ann", "otto", GOLD]
SECTIONS = ["s1", "s2"]
JUDGMENTS = [(who, section) for who in PEOPLE for section in SECTIONS]
judgments = st.sampled_from(JUDGMENTS)
names = st.sampled_from("abcdef")
# A position in whatever list there is at that step.
picks = st.integers(0, 11)


def pick(things, position):
    things = list(things)
    return things[position % len(things)]


@dataclass
class Change:
    stored: TagChange
    source: int
    target: int | None = None
    former_name: str = ""
    made_its_target: bool = False
    # By judgment: whether it had the target too.
    moved: dict = field(default_factory=dict)
    decided_since: set = field(default_factory=set)


@dataclass
class Tab:
    judgment: tuple
    revision: int
    seen: str
    vocabulary: dict
    acts: Counter
    upheavals: Counter
    changes: list
    names_shown: set
    undone_merges: list = field(default_factory=list)
    last_request: list | None = None


@dataclass
class Import:
    launched: datetime
    judgment: tuple
    tag: int
    name: str
    is_overtaken: bool = False


class ManyHands(RuleBasedStateMachine):
    def __init__(self, project, users):
        super().__init__()
        self.exits = ExitStack()
        self.exits.enter_context(transaction.atomic())
        self.project = project
        self.users = users
        self.sections = {section: provision(section) for section in SECTIONS}
        self.names = {}
        # For each retired tag what it was merged into, or None.
        self.retired = {}
        self.given = dict.fromkeys(JUDGMENTS)
        # By judgment, what its own tabs must have seen, and what only an adjudicator must have seen besides.
        self.acts = Counter()
        self.upheavals = Counter()
        self.changes = []
        self.tabs = {}
        self.waiting_import = None
        for judgment, typed in zip(JUDGMENTS, ["ab", "a", "bc", "a", "a", ""], strict=True):
            self.load(judgment)
            if typed:
                self.send(self.tabs[judgment], [TagReference(None, name) for name in typed])
        for judgment in JUDGMENTS:
            self.load(judgment)

    def teardown(self):
        transaction.set_rollback(True)
        self.exits.close()

    def live(self):
        return {pk: name for pk, name in self.names.items() if pk not in self.retired}

    def named(self, name):
        return next((pk for pk, present in self.live().items() if present == name), None)

    def successor(self, pk):
        while pk in self.retired:
            pk = self.retired[pk]
        return pk

    def learn(self, name):
        if not self.named(name):
            self.names[Tag.objects.live().get(name=name).pk] = name
        return self.named(name)

    def decide(self, judgment, tags, is_settling):
        if tags == self.given[judgment] and not is_settling:
            return
        self.acts[judgment] += tags != self.given[judgment]
        self.given[judgment] = tags
        for change in self.changes:
            if judgment[0] is GOLD or change.target is None or change.target not in (tags or ()):
                change.decided_since.add(judgment)
        self.overtake(judgment)

    def overtake(self, judgment):
        if self.waiting_import and self.waiting_import.judgment == judgment:
            self.waiting_import.is_overtaken = True

    def new_tab(self, judgment):
        who, section = judgment
        shown = self.sections[section]
        revision = states_of(self.project, self.users[who], [shown.pk])[shown.pk].revision
        seen = judgments_revision(self.project, shown) if who is GOLD else ""
        history = (self.acts.copy(), self.upheavals.copy(), list(self.changes))
        return Tab(judgment, revision, seen, self.live(), *history, self.names_on(judgment))

    def names_on(self, judgment):
        return {self.names[pk] for pk in self.given[judgment] or ()}

    @rule(judgment=judgments)
    def load(self, judgment):
        self.tabs[judgment] = self.new_tab(judgment)

    @rule(judgment=judgments, chosen=st.none() | st.lists(picks, max_size=2), typed=st.none() | names)
    def save_from_an_open_tab(self, judgment, chosen, typed):
        self.save(self.tabs[judgment], chosen, typed)

    @rule(judgment=judgments, chosen=st.lists(picks, max_size=2), typed=st.none() | names)
    def save_from_a_new_tab(self, judgment, chosen, typed):
        self.save(self.new_tab(judgment), chosen, typed)

    @rule(judgment=judgments)
    def retry(self, judgment):
        if (tab := self.tabs[judgment]).last_request is not None:
            self.send(tab, tab.last_request)

    def save(self, tab, chosen, typed):
        request = None
        if chosen is not None:
            request = [TagReference(*pick(tab.vocabulary.items(), position)) for position in chosen if tab.vocabulary]
            request += [TagReference(None, typed)] if typed else []
        tab.last_request = request
        self.send(tab, request)

    def send(self, tab, request):
        who, section = tab.judgment
        is_stale = tab.acts[tab.judgment] != self.acts[tab.judgment]
        typed = [tag.name for tag in request or [] if not tag.id]
        # A bare name that has left the judgment since could mean the old tag or a new one.
        is_stale |= not (tab.names_shown - self.names_on(tab.judgment)).isdisjoint(typed)
        meant = None if request is None else {tag.id for tag in request if tag.id}
        for merge in tab.undone_merges if meant and not is_stale else []:
            if merge.target in meant:
                meant = (meant if merge.moved[tab.judgment] else meant - {merge.target}) | {merge.source}
        tags = None if meant is None else {*map(self.successor, meant), *(self.named(name) or name for name in typed)}
        colleagues = [(person, section) for person in PEOPLE if who is GOLD and person is not GOLD]
        missed = any((tab.acts[j], tab.upheavals[j]) != (self.acts[j], self.upheavals[j]) for j in colleagues)

        def save():
            if who is GOLD:
                settle(self.project, self.sections[section], request, None, tab.seen, revision=tab.revision)
            else:
                save_judgment(self.project, self.users[who], self.sections[section], request, tab.revision)

        if missed or None in (tags or ()) or (is_stale and tags != self.given[tab.judgment]):
            with pytest.raises(Conflict):
                save()
            return
        save()
        if tags:
            tags = {self.learn(tag) if isinstance(tag, str) else tag for tag in tags}
        self.decide(tab.judgment, tags, is_settling=who is GOLD and (tags is not None or bool(tab.revision)))

    @precondition(live)
    @rule(position=picks, name=names)
    def rename(self, position, name):
        if not self.named(name):
            pk = pick(self.live(), position)
            stored = retagging.rename_tag(Tag.objects.get(pk=pk), name, None)
            self.changes.append(Change(stored, pk, former_name=self.names[pk]))
            self.names[pk] = name

    @precondition(lambda self: len(self.live()) > 1)
    @rule(position=picks, other=picks)
    def merge(self, position, other):
        pk = pick(self.live(), position)
        target = pick((each for each in self.live() if each != pk), other)
        stored = retagging.merge_tags([Tag.objects.get(pk=pk)], Tag.objects.get(pk=target), None)
        self.move(Change(stored, pk, target), SECTIONS)
        self.retired[pk] = target

    @precondition(live)
    @rule(position=picks, name=names, section=st.sampled_from(SECTIONS))
    def split(self, position, name, section):
        pk = pick(self.live(), position)
        if name != self.names[pk] and any(pk in (self.given[who, section] or ()) for who in PEOPLE):
            is_new = not self.named(name)
            stored = retagging.split_tag(Tag.objects.get(pk=pk), name, [self.sections[section].pk], None)
            self.move(Change(stored, pk, self.learn(name), made_its_target=is_new), [section])

    @precondition(live)
    @rule(position=picks)
    def delete(self, position):
        pk = pick(self.live(), position)
        self.move(Change(retagging.delete_tag(Tag.objects.get(pk=pk), None), pk), SECTIONS)
        self.retired[pk] = None

    def move(self, change, sections):
        for judgment, tags in self.given.items():
            if judgment[1] in sections and change.source in (tags or ()):
                change.moved[judgment] = change.target in tags
                self.given[judgment] = (tags | {change.target}) - {change.source, None} or None
                if change.stored.kind != "merge":
                    self.acts[judgment] += 1
                    self.overtake(judgment)
        self.changes.append(change)

    @precondition(lambda self: self.changes)
    @rule()
    def undo(self):
        change = self.changes[-1]
        if self.named(change.former_name or self.names[change.source]) not in (None, change.source):
            with pytest.raises(Conflict):
                retagging.undo_change(change.stored, None)
            return
        retagging.undo_change(self.changes.pop().stored, None)
        self.names[change.source] = change.former_name or self.names[change.source]
        self.retired.pop(change.source, None)
        for judgment, had_target in change.moved.items():
            tags = self.given[judgment] or set()
            if judgment in change.decided_since or (change.target and change.target not in tags):
                continue
            self.given[judgment] = (tags if had_target else tags - {change.target}) | {change.source}
            if change.stored.kind == "merge":
                self.upheavals[judgment] += 1
                if any(seen is change for seen in self.tabs[judgment].changes):
                    self.tabs[judgment].undone_merges.append(change)
            else:
                self.acts[judgment] += 1
                self.overtake(judgment)
        if change.made_its_target and not any(change.target in (tags or ()) for tags in self.given.values()):
            self.retired[change.target] = change.source

    @precondition(lambda self: self.live() and not self.waiting_import)
    @rule(judgment=judgments, position=picks)
    def launch_import(self, judgment, position):
        self.waiting_import = Import(timezone.now(), judgment, *pick(self.live().items(), position))

    @precondition(lambda self: self.waiting_import)
    @rule()
    def run_import(self):
        job, self.waiting_import = self.waiting_import, None
        who, section = job.judgment
        import_tags(source([tagged(section, job.name)]), "family", who or "", gold=who is GOLD, launched=job.launched)
        if (tag := self.named(job.name) or self.successor(job.tag)) and not job.is_overtaken:
            self.decide(job.judgment, {tag}, is_settling=False)

    @invariant()
    def everyone_has_what_they_decided(self):
        stored = dict.fromkeys(JUDGMENTS)
        for judgment, tags in with_held_tags(self.project.judgments.select_related("annotator", "provision")):
            if judgment.finished:
                stored[judgment.annotator and judgment.annotator.username, judgment.provision.key] = {
                    t.pk for t in tags
                }
        assert stored == self.given
        assert dict(Tag.objects.live().values_list("pk", "name")) == self.live()


@pytest.mark.either_stack
def test_no_act_is_overwritten_unseen_and_nobody_has_a_tag_they_did_not_give(project, annotator, colleague):
    save_project(project, blind=False)
    users = {"ann": annotator.user, "otto": colleague.user, GOLD: None}
    seeded = settings(
        derandomize=True,
        database=None,
        deadline=None,
        max_examples=40,
        stateful_step_count=30,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: ManyHands(project, users), settings=seeded)
