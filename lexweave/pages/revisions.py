"""A form names what its user saw, and is refused if that has changed since."""

import hashlib
import json
from collections.abc import Mapping
from itertools import zip_longest

from django import forms
from django.utils.text import Truncator
from django.utils.translation import gettext

from lexweave.errors import Conflict
from lexweave.pages.texts import Text

# What a page shows of a thing: each value by its label. A value is text, a number, a truth value or a list of texts.
Shown = Mapping[Text, object]
LONGEST_VALUE = 300


class Stale(Conflict):
    def __init__(self, message: str, current: str) -> None:
        super().__init__(message)
        self.current = current


def revision_of(shown: Shown) -> str:
    """It has a part for each value, so that a refusal can say which of them changed."""
    encoded = (json.dumps(value, default=str).encode() for value in shown.values())
    return "-".join(hashlib.blake2s(value, digest_size=5).hexdigest() for value in encoded)


def require_unchanged(seen: str | None, shown: Shown) -> None:
    """Call it under the thing's lock. A program that names no revision is not checked."""
    current = revision_of(shown)
    if not seen or seen == current:
        return
    parts = zip_longest(shown.items(), current.split("-"), seen.split("-")[: len(shown)])
    changed = [f"{label}: {_in_words(value)}" for (label, value), now, before in parts if now != before]
    message = gettext("This was changed since you opened the page, so nothing was saved. It now has {changes}.")
    raise Stale(message.format(changes="; ".join(changed)), current)


def _in_words(value: object) -> str:
    if isinstance(value, bool):
        return gettext("yes") if value else gettext("no")
    if isinstance(value, list):
        value = ", ".join(map(str, value))
    if value is None or value == "":
        return gettext("none")
    return Truncator(str(value)).chars(LONGEST_VALUE)


class RevisedForm(forms.Form):
    """Give it `revision_of` what it shows as the initial `seen`, and pass that on to `require_unchanged`."""

    seen = forms.CharField(widget=forms.HiddenInput, required=False)

    def supersede(self, stale: Stale) -> None:
        """What was typed stays. The user has now been told of the change, so sending it again replaces that."""
        self.add_error(None, f"{stale} {gettext('Save again to replace that.')}")
        self.data = self.data.copy()  # type: ignore[attr-defined]
        self.data[self.add_prefix("seen")] = stale.current
