"""How well the files were read: where their words went, and what looks wrong."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from lexweave.formats.codes.checks import doubts_on
from lexweave.formats.codes.reading import Reading

MOST_OF_A_KIND = 20
MOST_FROM_READERS = 100
LOST_WORDS_NAMED = 30


def shares_of(reading: Reading) -> dict[str, Any] | None:
    """Numbers of words. None if the files have none."""
    shares = reading.findings.words.shares(reading.rows)
    if not shares.total:
        return None
    return {
        "total": shares.total,
        "law": shares.law,
        "notes": shares.notes,
        "left_out": sum(shares.left_out.values()),
        "left_out_by_reason": dict(Counter(shares.left_out).most_common()),
        "unaccounted": shares.lost.total(),
        "unaccounted_words": [word for word, _ in shares.lost.most_common(LOST_WORDS_NAMED)],
    }


def warnings_on(reading: Reading) -> list[dict[str, Any]]:
    """A warning's `node` is the index of the row at which it shows, if there is one."""
    found = [("reader", message, None) for message in reading.findings.warnings]
    counts, warnings = Counter[str](), []
    for kind, message, node in [*found, *doubts_on(reading.rows)]:
        counts[kind] += 1
        if counts[kind] <= _most(kind):
            warnings.append({"kind": str(kind), "message": message, "node": node})
    for kind, count in counts.items():
        if count > _most(kind):
            warnings.append(
                {"kind": str(kind), "message": f"{count - _most(kind):,} more of the kind “{kind}”.", "node": None}
            )
    return warnings


def _most(kind: str) -> int:
    return MOST_FROM_READERS if kind == "reader" else MOST_OF_A_KIND


def log_lines(reading: Reading) -> Iterator[str]:
    # Rows that are taken whole are all law, and counting a large code's words takes seconds.
    is_taken_whole = reading.ready_made == len(reading.rows) and not (
        reading.findings.left_out or reading.findings.history_notes
    )
    if not is_taken_whole and (shares := shares_of(reading)):
        law, notes, left_out = (f"{shares[name] / shares['total']:.1%}" for name in ("law", "notes", "left_out"))
        reasons = ", ".join(f"{reason}: {count:,}" for reason, count in shares["left_out_by_reason"].items())
        yield (
            f"Of the files' {shares['total']:,} words, {law} are law, {notes} are kept notes "
            f"and {left_out} are left out" + (f" ({reasons})." if reasons else ".")
        )
        if shares["unaccounted"]:
            examples = ", ".join(shares["unaccounted_words"])
            yield f"Warning: {shares['unaccounted']:,} words are not accounted for, and may be lost law: {examples}."
    for warning in warnings_on(reading):
        yield f"Warning: {warning['message']}"
