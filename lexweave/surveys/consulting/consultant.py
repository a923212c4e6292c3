"""Asking the answer server about several cells at once, and carrying on when it fails."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import NamedTuple

from lexweave.errors import Unavailable
from lexweave.ml.evidence.base import Found, Proposal
from lexweave.ml.evidence.chat import ChatServer, Consultation, Rejected, SearchWanted
from lexweave.ml.monitor import Monitor
from lexweave.surveys.cells.answers import checked_value
from lexweave.surveys.consulting.further import FurtherSearch
from lexweave.surveys.models import Cell, Survey

GIVE_UP_AFTER = 3
SECONDS_BETWEEN_REPORTS = 0.25


class Verdict(NamedTuple):
    cell: Cell
    proposal: Proposal | None
    # Why the reply does not count.
    note: str


class Consultant:
    """Only the requests run in threads. The database is read and written in the caller's."""

    def __init__(self, server: ChatServer, survey: Survey, monitor: Monitor) -> None:
        self.server = server
        self.monitor = monitor
        self.further = FurtherSearch(survey)
        # The last reason for which the server gave no reply.
        self.failure = ""
        self._failures_in_a_row = 0
        self._replies: SimpleQueue[tuple[Cell, Consultation, Proposal | SearchWanted | Exception]] = SimpleQueue()

    @property
    def has_given_up(self) -> bool:
        return self._failures_in_a_row >= GIVE_UP_AFTER

    def verdicts(self, cells: Iterable[tuple[Cell, Sequence[Found]]], total: int) -> Iterator[Verdict]:
        """In the order of the replies. A cell for which the server failed has none."""
        waiting = iter(cells)
        in_flight = done = 0
        while True:
            while in_flight < self.server.parallel and not self.has_given_up:
                if (following := next(waiting, None)) is None:
                    break
                self._begin(*following)
                in_flight += 1
            if not in_flight:
                return
            # This is also where a cancelled job stops.
            self.monitor.progress(done / total, f"Asking {self.server.model}: {done:,} of {total:,} cells")
            with suppress(Empty):
                cell, consultation, reply = self._replies.get(timeout=SECONDS_BETWEEN_REPORTS)
                if isinstance(reply, SearchWanted):
                    consultation.add(reply.words, self.further.find(cell.jurisdiction, reply.words))
                    self._send(cell, consultation)
                    continue
                in_flight -= 1
                done += 1
                if verdict := self._verdict(cell, reply):
                    yield verdict

    def _begin(self, cell: Cell, evidence: Sequence[Found]) -> None:
        question = cell.question
        read_value = partial(checked_value, question.kind, question.unit)
        sections = self.further.sections(cell.jurisdiction)
        self._send(cell, Consultation(self.server, question.asked, evidence, sections, read_value))

    def _send(self, cell: Cell, consultation: Consultation) -> None:
        def ask() -> None:
            try:
                self._replies.put((cell, consultation, consultation.ask()))
            except Exception as error:
                self._replies.put((cell, consultation, error))

        # Not an executor's threads, for which a stopping worker would wait until the server's time-out.
        threading.Thread(target=ask, daemon=True).start()

    def _verdict(self, cell: Cell, reply: Proposal | Exception) -> Verdict | None:
        if isinstance(reply, Unavailable):
            self.failure = str(reply)
            self._failures_in_a_row += 1
            self.monitor.log(f"{cell}: {reply}")
            return None
        self._failures_in_a_row = 0
        if isinstance(reply, Rejected):
            return Verdict(cell, None, str(reply))
        if isinstance(reply, Exception):
            raise reply
        return Verdict(cell, reply, "")
