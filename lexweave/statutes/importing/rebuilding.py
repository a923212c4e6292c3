"""Rebuilding the history of a code from its statements, and handing it to the provisions that people have worked on."""

import dataclasses
from collections.abc import Mapping, Sequence

from lexweave.formats.provisions import ProvisionRow
from lexweave.statutes.importing.applying import words_of
from lexweave.statutes.importing.replaying import Replay
from lexweave.statutes.importing.state import Amended, Planned, Superseded
from lexweave.statutes.importing.statements import Said
from lexweave.statutes.importing.stored import StoredLaw
from lexweave.statutes.models import Change, Code, Edition


class Rebuilt:
    """`added` is a statement that the law does not have yet. Nothing is changed until `adopt` is called."""

    def __init__(
        self, law: StoredLaw, code: Code, added: Said | None = None, rows: Sequence[ProvisionRow] = ()
    ) -> None:
        self._law = law
        codes = _entangled(law, code, added)
        self._stored = [provision for provision in law.provisions.values() if provision.code.name in codes]
        statements = [statement for name in codes for statement in law.statements_of(law.codes[name])]
        stored = [statement for statement in statements if statement.editions[0].pk]
        stored.sort(key=lambda statement: statement.editions[0].pk)
        # Those that are not stored yet were imported last.
        statements = [*stored, *(statement for statement in law.statements if statement.code.name in codes)]
        wordings = [words_of(row) for row in rows]
        for provision in self._stored:
            wordings += [provision.words, *(earlier.words for earlier in provision.earlier)]
        self.replay = Replay([*statements, added] if added else statements, {words.digest: words for words in wordings})
        # For each replayed provision, the one that stands for it.
        self.provisions = self._identified()

    @property
    def is_all_stored(self) -> bool:
        """Not so after an import that was stopped half way."""
        return len(self.provisions) == len(self.replay.provisions)

    def has_effect(self, editions: Sequence[Edition]) -> bool:
        causes = {
            id(cause)
            for provision in self.replay.provisions.values()
            for span in provision.spans
            for cause in (span.begun_by, span.ended_by)
        }
        return any(id(edition) in causes for edition in editions)

    def adopt(self) -> None:
        law, replayed_by_key = self._law, self.replay.provisions
        former_keys = {provision: provision.key for provision in self._stored}
        for provision in set(self._stored).difference(self.provisions.values()):
            self._retire(provision)
        for replayed, provision in self.provisions.items():
            provision.key = replayed.key
        law.provisions = {provision.key: provision for provision in law.provisions.values()}
        rows = {key: _row(replayed) for key, replayed in replayed_by_key.items()}
        order = law.order_with(rows, {key: replayed.edition for key, replayed in replayed_by_key.items()})
        for replayed in replayed_by_key.values():
            if replayed in self.provisions:
                former_key = former_keys[self.provisions[replayed]]
                self._update(self.provisions[replayed], replayed, "" if former_key == replayed.key else former_key)
            else:
                self.provisions[replayed] = law.provisions[replayed.key] = self._new(replayed)
        law.provisions = {key: law.provisions[key] for key in order}
        for replayed, provision in self.provisions.items():
            self._adopt_periods(provision, replayed)

    def _identified(self) -> dict[Planned, Planned]:
        """A provision is what its latest edition held under its id, so that its tags stay on the same law."""
        identified: dict[Planned, Planned] = {}
        # An edition in between can show two stored provisions to be one. The one in force then stands for both.
        claimants = sorted(self._stored, key=lambda provision: (not provision.repealed, provision.edition.starts))
        unplaced = []
        for provision in reversed(claimants):
            held = self.replay.held.get(id(self._original(provision.edition)), {})
            if key := next((span.key for span in reversed(provision.spans) if span.key in held), None):
                identified.setdefault(held[key], provision)
            elif provision.spans:
                unplaced.append(provision)
        for provision in unplaced:
            if replayed := self.replay.provisions.get(provision.key):
                identified.setdefault(replayed, provision)
        return identified

    def _retire(self, provision: Planned) -> None:
        """It keeps its words and whatever people have done with it, but it is the law of no day."""
        law = self._law
        if provision.key in self.replay.provisions:
            provision.key = law.spare_key(provision.key, self.replay.provisions)
            law.touched.add(provision)
        if not provision.repealed:
            self._mark_repealed(provision, provision.edition)
        if provision.spans:
            provision.spans = []
            law.redated.add(provision)

    def _new(self, replayed: Planned) -> Planned:
        since = self._as_imported_now(replayed.since)
        edition = self._as_imported_now(replayed.edition)
        provision = Planned(replayed.key, replayed.words, replayed.code, since, edition, self._parent(replayed.parent))
        provision.repealed = replayed.repealed
        self._law.touched.add(provision)
        return provision

    def _update(self, provision: Planned, replayed: Planned, former_key: str) -> None:
        law, edition = self._law, replayed.edition
        is_restored = provision.repealed and not replayed.repealed
        if provision.words != replayed.words or former_key or is_restored:
            law.reword(provision, replayed.words, self._as_imported_now(edition), former_key, is_restored)
        if replayed.repealed and not provision.repealed:
            self._mark_repealed(provision, replayed.spans[-1].ended_by or edition)
        parent = self._parent(replayed.parent)
        if provision.parent is not parent:
            law.touched.add(provision)
        if provision.code is not replayed.code:
            law.touched.add(provision)
            law.reworded.add(provision)
        provision.parent = parent
        provision.code = replayed.code
        provision.repealed = replayed.repealed
        # Surveys take a provision for amended if its words were imported after its edition.
        if _is_imported_before(edition, provision.since):
            keeps_copy = self._original(provision.edition) is edition and provision.since.pk
            edition = provision.edition if keeps_copy else self._as_imported_now(edition)
        if edition is not provision.edition:
            law.carried.setdefault(provision, provision.edition)
            provision.edition = edition

    def _mark_repealed(self, provision: Planned, edition: Edition) -> None:
        provision.repealed = True
        self._law.touched.add(provision)
        self._law.amendments.append(Amended(self._as_imported_now(edition), provision, Change.REPEALED))
        self._law.counts.repealed += 1

    def _adopt_periods(self, provision: Planned, replayed: Planned) -> None:
        spans = [dataclasses.replace(span, parent=self._parent(span.parent)) for span in replayed.spans]
        if spans == provision.spans:
            return
        provision.spans = spans
        self._law.redated.add(provision)
        for span in spans:
            if span.words != provision.words and all(span.words != earlier.words for earlier in provision.earlier):
                provision.earlier.append(Superseded(span.words, span.begun_by))

    def _parent(self, replayed: Planned | None) -> Planned | None:
        return replayed and self.provisions[replayed]

    def _original(self, edition: Edition) -> Edition:
        if edition.restates_id:
            return self._law.editions[edition.restates_id]
        return edition

    def _as_imported_now(self, edition: Edition) -> Edition:
        if edition.pk is None:
            return edition
        about = {
            name: getattr(edition, name)
            for name in ("code", "label", "year", "source", "dating", "starts", "pasted_by_id")
        }
        return self._law.copies.setdefault(id(edition), Edition(restates=edition, **about))


def _is_imported_before(edition: Edition, other: Edition) -> bool:
    return edition.pk is not None and (other.pk is None or edition.pk < other.pk)


def _row(provision: Planned) -> ProvisionRow:
    return ProvisionRow(provision.key, "", "", "", "", provision.key, provision.parent_key, *provision.words)


def _entangled(law: StoredLaw, code: Code, added: Said | None) -> Mapping[str, None]:
    """The names of this code, and of any other that has taken over one of its provisions or holds a parent of one."""
    names: dict[str, None] = {}
    statements = [added] if added else []

    def include(code_name: str) -> None:
        for name in sorted(law.successions.of(code_name)):
            names[name] = None
            statements.extend(law.statements_of(law.codes[name]))

    include(code.name)
    while statements:
        for row in statements.pop().rows:
            if (provision := law.provisions.get(row.id)) and provision.code.name not in names:
                include(provision.code.name)
    return names
