"""LawAtlas's two tables of dated rows: the statistical one in numbers, and the standard one in words."""

from collections.abc import Callable, Iterator, Sequence

from lexweave.formats.lawatlas.spelling import STANDARD, STATISTICAL
from lexweave.formats.surveys import LEADING_COLUMNS
from lexweave.surveys.cells.answers import typed_answer
from lexweave.surveys.cells.entries import Entry
from lexweave.surveys.dates.period_names import dates_row, known_effective, known_until
from lexweave.surveys.exporting.as_imported import table_as_imported
from lexweave.surveys.exporting.study import MISSING, Study, citations_of, code_of

Named = list[tuple[str, object]]
Columns = Callable[[Entry], Named]


def statistical_table(study: Study) -> Iterator[list[object]]:
    if study.layout:
        return table_as_imported(study, study.layout, STATISTICAL)
    return _table(study, [_statistical, _caveats])


def standard_table(study: Study) -> Iterator[list[object]]:
    if study.layout:
        return table_as_imported(study, study.layout, STANDARD)
    has_links = any(source.url for row in study.rows for entry in row.entries for source in entry.sources)
    return _table(study, [_standard, _authorship, _links] if has_links else [_standard, _authorship])


def reviewer_of(entry: Entry) -> str:
    decision = entry.cell.decision
    return str(decision.made_by or "imported") if decision else ""


def _table(study: Study, groups: Sequence[Columns]) -> Iterator[list[object]]:
    """Every question's columns of one group come before the next group, since scripts may count on their positions."""
    is_undated = (_is_undated(entry) for row in study.rows for entry in row.entries)
    if study.is_dated and any(is_undated):
        groups = [*groups, lambda entry: [(f"_undated_{entry.cell.question.key}", int(_is_undated(entry)))]]
    has_notes = any(dates_row(row)["dates_note"] for row in study.rows)
    for index, row in enumerate(study.rows):
        named = [column for columns in groups for entry in row.entries for column in columns(entry)]
        if has_notes:
            named.append(("_dates_note", dates_row(row)["dates_note"]))
        if index == 0:
            yield [*LEADING_COLUMNS, *(name for name, _ in named)]
        dates = [known_effective(row) or MISSING, known_until(row) or MISSING]
        yield [row.jurisdiction.key, *dates, *(value for _, value in named)]


def _is_undated(entry: Entry) -> bool:
    return entry.cell.decision is not None and entry.effective is None


def _statistical(entry: Entry) -> Named:
    question = entry.cell.question
    is_confirmed = entry.state == "confirmed"
    if question.asked.is_multi:
        return [
            (f"{question.key}_{option}", int(option in entry.answer) if is_confirmed else MISSING)
            for option in question.options
        ] + _standing(entry)
    value: object = MISSING
    if is_confirmed:
        value = code_of(question, entry.answer[0]) if question.has_options else typed_answer(question, entry.answer)
    return [(question.key, value), *_standing(entry)]


def _standard(entry: Entry) -> Named:
    question = entry.cell.question
    decision = entry.cell.decision
    words = "; ".join(entry.answer)
    value: object = words
    if entry.state != "confirmed":
        value = MISSING
    elif not question.has_options:
        value = typed_answer(question, entry.answer)
    elif question.asked.is_yes_no:
        value = code_of(question, words)
    return [
        (question.key, value),
        (f"_citation_{question.key}", "; ".join(citations_of(entry))),
        (f"_caution_{question.key}", decision.note if decision else ""),
        *_standing(entry),
        (f"_proposed_{question.key}", words if entry.is_open else ""),
    ]


def _standing(entry: Entry) -> Named:
    key = entry.cell.question.key
    return [(f"_status_{key}", str(entry.state)), (f"_edition_{key}", entry.edition)]


def _caveats(entry: Entry) -> Named:
    key = entry.cell.question.key
    return [(f"_mapped_by_{key}", entry.mapped_by), (f"_outdated_{key}", entry.outdated)]


def _authorship(entry: Entry) -> Named:
    key = entry.cell.question.key
    decision = entry.cell.decision
    return [
        (f"_reviewer_{key}", reviewer_of(entry)),
        (f"_cited_by_{key}", "; ".join(cited.cited_by for cited in entry.cited) if decision else ""),
        (f"_given_{key}", "; ".join(decision.answer) if decision and entry.mappings else ""),
        *_caveats(entry),
    ]


def _links(entry: Entry) -> Named:
    return [(f"_links_{entry.cell.question.key}", " ".join(source.url for source in entry.sources if source.url))]
