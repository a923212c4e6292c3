"""What each answer rests on, and who gave it."""

from collections.abc import Iterator

from lexweave.surveys.cells.entries import Entry
from lexweave.surveys.dates.period_names import dates_row, known_effective, known_until
from lexweave.surveys.exporting.data import reviewer_of
from lexweave.surveys.exporting.study import Study

COLUMNS = [
    *("Jurisdiction", "Variable", "Status", "Answer", "Citation", "Id", "Quotation", "Edition", "By", "On"),
    *("Provision chosen by", "Quotation chosen by", "Question as asked", "Answer as given", "Mapped by", "Outdated"),
    *("Heading", "Jurisdiction name"),
]
# They are there only if some row has a value in them.
FURTHER_COLUMNS = ["Effective Date", "Valid Through Date", "Dates note", "Link", "No such law", "Searched"]


def evidence_table(study: Study) -> Iterator[list[object]]:
    """A row for each provision or source of each period, and one for a period that has something to say without any."""
    rows = []
    for dated, entry in study.periods:
        dates = {
            "Effective Date": known_effective(dated),
            "Valid Through Date": known_until(dated),
            "Dates note": dates_row(dated)["dates_note"],
        }
        grounds = list(_grounds(entry))
        if not grounds and (not entry.is_open or entry.outdated):
            grounds = [{"Edition": entry.edition}]
        rows += [_standing(entry) | dates | ground for ground in grounds]
    columns = [*COLUMNS, *(name for name in FURTHER_COLUMNS if any(row.get(name) for row in rows))]
    yield [*columns]
    for row in rows:
        yield [row.get(name) or "" for name in columns]


def _standing(entry: Entry) -> dict[str, object]:
    cell = entry.cell
    row: dict[str, object] = {
        "Jurisdiction": cell.jurisdiction.key,
        "Variable": cell.question.key,
        "Status": str(entry.state),
        "Answer": "; ".join(entry.answer),
        "By": reviewer_of(entry) or entry.proposer,
        "Mapped by": entry.mapped_by,
        "Outdated": entry.outdated,
        "Jurisdiction name": str(cell.jurisdiction),
    }
    if decision := cell.decision:
        row |= {
            "On": f"{decision.made_at:%Y-%m-%d}",
            "Question as asked": decision.question,
            "Answer as given": "; ".join(decision.answer),
            "No such law": "" if decision.searched is None else "yes",
            "Searched": " | ".join(decision.searched or []),
        }
    return row


def _grounds(entry: Entry) -> Iterator[dict[str, object]]:
    decision = entry.cell.decision
    for cited in entry.cited:
        provision = cited.provision
        yield {
            "Citation": cited.citation,
            "Id": provision.key,
            "Quotation": cited.quote,
            "Edition": decision.other_edition if decision and decision.other_edition else str(provision.edition),
            "Provision chosen by": str(cited.cited_by),
            "Quotation chosen by": str(cited.quoted_by) if cited.quote else "",
            "Heading": provision.heading,
        }
    for source in entry.sources:
        yield {"Citation": source.citation, "Quotation": source.quote, "Link": source.url}
