"""What a release holds, as plain data with no primary keys. `release.json` is this, and the site is drawn from it.

Stored releases must open in every later version, so a field is only ever added, and with a default.
"""

from datetime import date, datetime
from typing import Any, Literal

import pydantic

# Only "confirmed" has an answer. "silent" is a finding that the law does not answer the question. A cell that has
# nothing but a program's proposal, or codings that nobody has reconciled, is "unanswered".
State = Literal["confirmed", "silent", "not-applicable", "unanswered"]


class Frozen(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(frozen=True)


class Protocol(Frozen):
    title: str
    authors: list[str] = []
    publisher: str = ""
    abstract: str = ""
    scope: str = ""
    inclusion: str = ""
    exclusion: str = ""
    coding_rules: str = ""
    # An SPDX id, such as CC-BY-4.0, or empty.
    licence: str = ""
    # The last day for which the authors checked the law.
    valid_through: date | None = None
    names_coders: bool = False


class Jurisdiction(Frozen):
    key: str
    name: str
    # Its code in ISO 3166, such as KE or US-CO, or empty.
    place: str = ""
    # Those that were loaded, in words. Empty if none was.
    editions: str = ""


class Question(Frozen):
    key: str
    text: str
    # single, multi, number, date or text.
    kind: str
    options: list[str] = []
    unit: str = ""
    definition: str = ""
    # The parent's key, and those of its options after which this question applies.
    parent: str | None = None
    applies_after: list[str] = []
    exclusive: list[str] = []


class Law(Frozen):
    """One wording of a cited provision."""

    jurisdiction: str
    id: str
    citation: str
    heading: str = ""
    edition: str = ""
    text: str = ""


class Citation(Frozen):
    # With its pinpoint.
    citation: str
    quote: str = ""
    # The index of its wording in `Content.laws`. None for an outside source, and where that wording is not loaded.
    law: int | None = None
    edition: str = ""
    # Of an outside source: http or https, or empty.
    url: str = ""
    is_outside: bool = False


class Dated(Frozen):
    """Both ends count, and None is open."""

    effective: date | None = None
    until: date | None = None
    # Unless it is "day", that end comes from an edition with no known day. It orders periods, and is never shown.
    effective_dating: str = "day"
    until_dating: str = "day"
    # What to show, such as "from 2021-07-01", "until the edition of 2024 (day unknown)" or "undated".
    period: str = "undated"

    def covers(self, day: date) -> bool:
        return (self.effective or date.min) <= day <= (self.until or date.max)


class Answer(Dated):
    """Its period may span several rows."""

    state: State
    # Options, or one number, ISO date or text.
    answer: list[str] = []
    citations: list[Citation] = []
    # None unless the finding is that the code has no such law. Then it lists what was searched.
    searched: list[str] | None = None
    note: str = ""
    # A warning for readers, such as that the answer was given for an edition that was not loaded.
    caveat: str = ""
    # "Coder 1", unless the protocol publishes names.
    decided_by: str = ""


class Row(Dated):
    """A stretch of days in which none of a jurisdiction's answers changes.

    As in LawAtlas's files, it may end on the day on which the next begins. The next holds on that day.
    """

    jurisdiction: str
    # By key, for every question.
    answers: dict[str, Answer]


class Gap(Frozen):
    """A cell that lacks a settled answer for some or all of the study's days."""

    jurisdiction: str
    question: str
    reason: Literal["unanswered", "unreconciled", "amended"]


class Reliability(Frozen):
    """Of the independent codings, before they were reconciled."""

    # Without those that their parents rule out on every day.
    cells: int = 0
    coded_twice: int = 0
    # Each has "a", "b", "cells", "divergence" and "kappa", which may be None.
    pairs: list[dict[str, Any]] = []
    # Each has "question" (its key), "cells", "divergence" and "kappa".
    questions: list[dict[str, Any]] = []


class Log(Frozen):
    kind: Literal["survey", "saved-search", "screening"]
    name: str
    # A paragraph for readers.
    summary: str
    # Each names its kind in "record".
    rows: list[dict[str, Any]] = []


class Change(Frozen):
    """Since the previous release. `jurisdiction` and `question` are keys, or empty."""

    kind: Literal["protocol", "question", "jurisdiction", "answer", "evidence"]
    jurisdiction: str = ""
    question: str = ""
    before: str = ""
    after: str = ""


class Content(Frozen):
    format: Literal["lexweave-release"] = "lexweave-release"
    version: Literal[1] = 1
    # 1 for a survey's first release.
    number: int
    made_at: datetime
    # Such as "Lexweave 0.1.0".
    made_with: str
    # How to cite this release.
    citation: str
    protocol: Protocol
    jurisdictions: list[Jurisdiction]
    questions: list[Question]
    # By jurisdiction, and then by date.
    rows: list[Row]
    laws: list[Law] = []
    gaps: list[Gap] = []
    reliability: Reliability = Reliability()
    logs: list[Log] = []
    changes: list[Change] = []

    @property
    def day(self) -> date:
        """The day whose law a table or a map shows at first."""
        return self.protocol.valid_through or self.made_at.date()
