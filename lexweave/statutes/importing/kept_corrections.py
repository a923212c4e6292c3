"""The corrections that apply to an import: those kept for its codes, with what a preview adds or takes back."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, TypedDict

from django.utils import timezone
from django.utils.translation import gettext

from lexweave.accounts.models import User, name_key
from lexweave.errors import Conflict
from lexweave.formats.codes.corrections import Action, Correction, Outcome
from lexweave.formats.codes.mending import Mender
from lexweave.statutes.models import KeptCorrection

# Parameters of a preview: all the corrections that it was read with, and what is to be kept of it once it is imported.
APPLIED, PENDING = "corrections", "pending"
OUTCOMES = {
    Outcome.APPLIED: "Applied the correction",
    Outcome.NOT_FOUND: "Warning: nothing in the files fits the correction",
    Outcome.ELSEWHERE: "The files lack the part of the code that has the correction",
}


class Authored(TypedDict):
    """A correction as a job's parameters hold it."""

    # None until it is kept.
    pk: int | None
    jurisdiction: str
    code: str
    content: dict[str, Any]
    made_by: int
    author: str
    made_at: str


class Pending(TypedDict):
    added: list[Authored]
    # The primary keys of a kept correction and of the user who took it back.
    taken_back: list[list[int]]


def nothing_pending() -> Pending:
    return Pending(added=[], taken_back=[])


def authored(correction: Correction, jurisdiction: str, code: str, user: User) -> Authored:
    made = KeptCorrection(jurisdiction=jurisdiction, code=code, content=correction.as_json(), made_by=user)
    made.made_at = timezone.now()
    return _as_parameter(made)


def _as_parameter(kept: KeptCorrection) -> Authored:
    return Authored(
        pk=kept.pk,
        jurisdiction=kept.jurisdiction,
        code=kept.code,
        content=kept.content,
        made_by=kept.made_by_id,
        author=str(kept.made_by),
        made_at=kept.made_at.isoformat(),
    )


def corrections_in_effect(pending: Pending | None = None, ignore_kept: bool = False) -> list[Authored]:
    """Of all codes, the oldest first."""
    pending = pending or nothing_pending()
    kept = KeptCorrection.objects.filter(taken_back_at=None).exclude(pk__in=[pk for pk, _ in pending["taken_back"]])
    return [*map(_as_parameter, [] if ignore_kept else kept.select_related("made_by")), *pending["added"]]


class Corrections(Mender):
    """Files may spell a jurisdiction in any letter case."""

    def __init__(self, corrections: Sequence[Authored]) -> None:
        self._all = corrections
        by_code = defaultdict[tuple[str, str], list[Correction]](list)
        for made in corrections:
            of_code = by_code[name_key(made["jurisdiction"]), made["code"]]
            if (correction := Correction.from_json(made["content"])) not in of_code:
                of_code.append(correction)
        has_marks = any(made["content"]["action"] == Action.MARK for made in corrections)
        super().__init__(lambda jurisdiction, code: by_code.get((name_key(jurisdiction), code), ()), has_marks)

    def used(self) -> list[tuple[Authored, Outcome]]:
        """Those of the codes that the files held."""
        outcomes = {(name_key(name), *rest): outcome for (name, *rest), outcome in self.outcomes.items()}
        return [
            (made, outcome)
            for made in self._all
            if (
                outcome := outcomes.get(
                    (name_key(made["jurisdiction"]), made["code"], Correction.from_json(made["content"]))
                )
            )
        ]

    def note_shapes(self, added: Sequence[Authored]) -> None:
        """A new mark keeps the shape of its line, so that it outlasts that line."""
        for made in added:
            made["content"]["shape"] = self.shapes.get(Correction.from_json(made["content"]), "")

    def log_lines(self) -> Iterator[str]:
        for made, outcome in self.used():
            yield f"{OUTCOMES[outcome]} by {made['author']}: {Correction.from_json(made['content'])}."


def keep(pending: Pending) -> None:
    """In the transaction that launches a preview's import."""
    for pk, user in pending["taken_back"]:
        _mark_taken_back(pk, user)
    for made in pending["added"]:
        KeptCorrection.objects.create(
            jurisdiction=made["jurisdiction"],
            code=made["code"],
            content=made["content"],
            made_by_id=made["made_by"],
            made_at=made["made_at"],
        )


def take_back(kept: KeptCorrection, user: User) -> None:
    """The loaded law stays as it is until its files are imported again."""
    if not _mark_taken_back(kept.pk, user.pk):
        kept.refresh_from_db()
        raise Conflict(gettext("{user} has taken this correction back already.").format(user=kept.taken_back_by))


def _mark_taken_back(pk: int, user: int) -> int:
    in_effect = KeptCorrection.objects.filter(pk=pk, taken_back_at=None)
    return in_effect.update(taken_back_by=user, taken_back_at=timezone.now())
