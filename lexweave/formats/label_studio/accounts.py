"""Names for Label Studio's accounts, which its usual export gives only as numbers."""

import re
from collections.abc import Mapping
from typing import Any

from lexweave.errors import InvalidInput
from lexweave.formats.record import clean_name

# A draft names its author as "First Last amy@example.org, 7".
_SIGNATURE = re.compile(r"(?:^|\s)(?P<email>[^\s@]+@[^\s@]+), (?P<number>\d+)$")


def read_annotators(text: str) -> dict[str, str]:
    """From "7=amy" or "amy@example.org=amy", one to a line."""
    names: dict[str, str] = {}
    for pair in filter(str.strip, text.splitlines()):
        account, equals, name = pair.partition("=")
        if not (equals and account.strip()):
            raise InvalidInput(f"{pair[:60]!r} names no annotator. Write the number or address and the name, as 7=amy.")
        name = clean_name(name, "annotator's name")
        if names.setdefault(account.strip().casefold(), name) != name:
            raise InvalidInput(f"The annotator {account.strip()!r} is given two names.")
    return names


def account_of(author: Any) -> str:
    """Its number or, if the file has none, its address. Empty if the file names nobody."""
    if isinstance(author, dict):
        return str(author.get("id") or author["email"])
    if isinstance(author, list | bool):
        raise TypeError("An author is a number, an address or an object.")
    return str(author or "").strip().removesuffix(".0")


class Accounts:
    def __init__(self, given_names: Mapping[str, str]) -> None:
        self._given_names = given_names
        self._emails: dict[str, str] = {}
        self.unnamed: set[str] = set()

    def learn_from(self, work: Mapping[str, Any]) -> None:
        """An annotation or a draft may give the address behind a number."""
        if isinstance(author := work.get("completed_by"), dict) and author.get("email"):
            self._emails[account_of(author)] = author["email"]
        if signature := _SIGNATURE.search((work.get("created_username") or "")[-400:]):
            self._emails[signature["number"]] = signature["email"]

    def given_name(self, account: str) -> str:
        names = self._given_names
        return names.get(account.casefold()) or names.get(self._emails.get(account, "").casefold(), "")

    def name(self, account: str) -> str:
        if name := self.given_name(account) or self._emails.get(account):
            return name
        if not account.isdecimal():
            return account
        self.unnamed.add(account)
        return f"label-studio-{account}"
