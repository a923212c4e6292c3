"""Every transaction, and every statement that writes outside one, first waits for its turn."""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from django.db.backends.sqlite3 import base

from lexweave.pages.locks import DatabaseBusy
from lexweave.platform.sqlite.tickets import Writing, turn

_WRITES = re.compile(r"\s*(INSERT|UPDATE|DELETE|REPLACE)\b", re.IGNORECASE)


class DatabaseWrapper(base.DatabaseWrapper):
    transaction_mode: str | None

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        # None for a database in memory, which no other process can write to.
        self.queue_folder: Path | None = None
        self._transaction_turn = ExitStack()
        self.execute_wrappers.append(self._execute_in_turn)

    def get_new_connection(self, conn_params: dict[str, Any]) -> Connection:
        connection = super().get_new_connection(conn_params)
        [(file,)] = connection.execute("SELECT file FROM pragma_database_list WHERE name = 'main'").fetchall()
        if file:
            self.queue_folder = Path(f"{file}-writers")
            self.queue_folder.mkdir(exist_ok=True)
        return connection

    @contextmanager
    def _turn(self, writing: Writing) -> Iterator[None]:
        seconds = self.settings_dict["OPTIONS"]["timeout"]
        with ExitStack() as held:
            try:
                if self.queue_folder:
                    held.enter_context(turn(self.queue_folder, writing, seconds))
            except TimeoutError:
                raise DatabaseBusy(f"another change has kept it busy for {seconds} seconds") from None
            yield

    def _execute_in_turn(self, execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
        if self.connection.in_transaction or not _WRITES.match(sql):
            return execute(sql, *arguments)
        with self._turn(Writing.STATEMENT):
            return execute(sql, *arguments)

    def _start_transaction_under_autocommit(self) -> None:
        self.ensure_connection()
        with ExitStack() as held:
            # A deferred transaction is a backup's, which only reads.
            if self.transaction_mode != "DEFERRED":
                held.enter_context(self._turn(Writing.TRANSACTION))
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
            self._transaction_turn = held.pop_all()

    def _commit(self) -> None:
        # If this fails, the transaction is open until Django rolls it back.
        super()._commit()  # type: ignore[misc]
        self._transaction_turn.close()

    def _rollback(self) -> None:
        with self._transaction_turn:
            super()._rollback()  # type: ignore[misc]

    def _close(self) -> None:
        with self._transaction_turn:
            super()._close()  # type: ignore[misc]
