"""The project that an import writes to, and what the import tells of its work."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from lexweave.accounts.models import User, name_key
from lexweave.accounts.users import user_for_import
from lexweave.annotation.models import Project
from lexweave.annotation.team.locking import locked
from lexweave.annotation.team.projects import widen_to
from lexweave.formats.record import clean_name
from lexweave.ml.monitor import Monitor
from lexweave.statutes.models import Provision

ROWS_LOGGED = 50


class Destination:
    """Nothing is created or widened before the first batch, so a refused or cancelled import leaves no trace."""

    def __init__(self, project_name: str) -> None:
        self.name = clean_name(project_name, "project name")
        self.project = Project.objects.filter(name=self.name).first()
        self._users: dict[str, User] = {}
        self._uncovered: list[Provision] = []

    def will_cover(self, provisions: Iterable[Provision]) -> None:
        project = self.project
        self._uncovered = [p for p in set(provisions) if project is None or p not in project.selection]

    def user(self, name: str) -> User:
        """One of those that `batch` was given."""
        return self._users[name]

    @contextmanager
    def batch(self, user_names: Iterable[str] = ()) -> Iterator[Project]:
        """The project, locked, with these users as members. Runs inside the batch's transaction."""
        if self.project is None:
            self.project = Project.objects.get_or_create(name=self.name)[0]
        # In one order, so that two imports which create the same users cannot wait for each other.
        newcomers = {name: user_for_import(name) for name in sorted(set(user_names) - self._users.keys(), key=name_key)}
        self._users |= newcomers
        with locked(self.project):
            if newcomers:
                self.project.members.add(*newcomers.values())
            widen_to(self.project, self._uncovered)
            self._uncovered = []
            yield self.project


def log_rows(monitor: Monitor, heading: str, rows: Sequence[str]) -> None:
    if not rows:
        return
    monitor.log(f"{heading}: {len(rows):,}.")
    for row in rows[:ROWS_LOGGED]:
        monitor.log(f"  {row}")
    if len(rows) > ROWS_LOGGED:
        monitor.log(f"  and {len(rows) - ROWS_LOGGED:,} more.")
