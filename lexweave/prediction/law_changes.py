"""Noticing that a label now has a text which the model never saw.

A model learns labels. After an amendment or a renumbering, or on a site with another edition, the same label may stand
for another rule, which would be shown as the model's answer.
"""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any

from django.utils.translation import gettext_noop

from lexweave.ml.text.spacing import visible
from lexweave.prediction.in_force import cited_in
from lexweave.statutes.label_periods import wording_of
from lexweave.statutes.labels import Labels

TEXT_DIFFERS = gettext_noop(
    "A statute of this answer has another text than when the model was trained. It may have been amended, or its "
    "number given to another provision, so check that it applies."
)


def known_wordings(labels: Labels) -> dict[str, list[str]]:
    """For each label whose law is loaded, a digest of every text that it has had."""
    return {
        label: sorted({_digest(wording_of(period).text) for period in periods})
        for label, periods in labels.periods.items()
        if periods
    }


def mark_unknown_wordings(rows: Sequence[dict[str, Any]], known: Mapping[str, Sequence[str]]) -> None:
    """Such a statute or near miss gets `text_differs`, and the row of such a statute a warning."""
    for row, statute, cited in cited_in(rows) if known else ():
        if statute["label"] in known and _digest(cited.wording.text) not in known[statute["label"]]:
            statute["text_differs"] = True
            if statute in row["statutes"] and TEXT_DIFFERS not in row["warnings"]:
                row["warnings"].append(TEXT_DIFFERS)


def _digest(text: str) -> str:
    return hashlib.blake2b(visible(text).encode(), digest_size=8).hexdigest()
