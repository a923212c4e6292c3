"""What a release calls the people who worked on it."""

import re
from typing import Any

from lexweave.accounts.models import User

# The fields of a log's rows that hold a login name.
PEOPLE = ("owner", "run_by", "started_by", "user")


class PublicNames:
    """Unless login names are published, people are numbered as they appear. Each has one number in a release."""

    def __init__(self, uses_logins: bool) -> None:
        self._uses_logins = uses_logins
        self._numbers: dict[str, int] = {}
        self._logins = set(User.objects.values_list("username", flat=True))

    def of(self, login: str) -> str:
        if self._uses_logins or not login:
            return login
        return f"Coder {self._numbers.setdefault(login, len(self._numbers) + 1)}"

    def in_row(self, row: dict[str, Any]) -> dict[str, Any]:
        public = row | {field: self.of(row[field]) for field in PEOPLE if row.get(field)}
        # A search by a personal tag names its owner in brackets.
        if row.get("narrowed_to"):
            public["narrowed_to"] = re.sub(r"(?<=\()[^()]+(?=\))", self._if_login, row["narrowed_to"])
        return public

    def _if_login(self, words: re.Match[str]) -> str:
        return self.of(words[0]) if words[0] in self._logins else words[0]
