"""How a long computation reports to whoever runs it."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")


class Monitor:
    """Ignores everything. A job's monitor stores the reports, and raises from `progress` to cancel."""

    def progress(self, fraction: float, message: str) -> None:
        """Call this often: it is the only place where the work can be stopped."""

    def each(self, items: Sequence[T], verb: str) -> Iterator[T]:
        for done, item in enumerate(items):
            self.progress(done / len(items), f"{verb} {item}")
            yield item

    def log(self, line: str) -> None:
        """Never pass the facts of a case: logs are not confidential."""

    def record(self, step: int, **values: float) -> None:
        """Add a point to each named curve."""

    def save_checkpoint(self, content: bytes) -> None:
        """Keep what a later attempt needs to go on from here."""

    def load_checkpoint(self) -> bytes | None:
        return None


class Stage(Monitor):
    """For one step of a longer computation: its progress fills a part of the whole."""

    def __init__(self, whole: Monitor, start: float, end: float) -> None:
        self.whole = whole
        self.start = start
        self.end = end

    def progress(self, fraction: float, message: str) -> None:
        self.whole.progress(self.start + fraction * (self.end - self.start), message)

    def log(self, line: str) -> None:
        self.whole.log(line)


class ResumableStage(Stage):
    """For the one step of a computation that has curves and checkpoints."""

    def record(self, step: int, **values: float) -> None:
        self.whole.record(step, **values)

    def save_checkpoint(self, content: bytes) -> None:
        self.whole.save_checkpoint(content)

    def load_checkpoint(self) -> bytes | None:
        return self.whole.load_checkpoint()


SILENT = Monitor()
