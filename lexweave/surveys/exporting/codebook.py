"""What each variable and value of the dated rows means."""

from collections.abc import Iterator

from lexweave.formats.lawatlas.spelling import Spelling
from lexweave.surveys.cells.entries import NOT_APPLICABLE
from lexweave.surveys.exporting.study import MISSING, Study
from lexweave.surveys.models import Question

SCHEME_COLUMNS = ["Unit", "Definition", "Parent", "Applies after", "Excludes the others"]
VALUE_TYPES = {"number": "Numeric", "date": "Date", "text": "Text"}
UNDATED_NOTES = [("Both dates", MISSING, "Left for the researcher: an edition does not say when a law took effect.")]
DATED_NOTES = [
    ("Effective Date", "", "The first day on which the row holds."),
    ("Valid Through Date", "", "The last day on which it holds, unless the next row begins on that day."),
    ("Both dates", MISSING, "The period is open at that end, or the day is not known."),
    ("_undated_…", 1, "Nobody said since when the answer holds. It is no evidence of the law on the row's dates."),
]
NOTES = [
    ("_status_…", "confirmed", "A person checked the answer against the cited provisions."),
    ("_status_…", "silent", "A person found that the code does not answer the question."),
    ("_status_…", "proposed", "A program's guess that nobody has checked. It stands in the _proposed_ column alone."),
    ("_status_…", "unanswered", "Nobody has answered."),
    ("_citation_…", "", "The provisions that the answer rests on. The _cited_by_ column says who chose each."),
    ("_caution_…", "", "The reviewer's note."),
    ("_reviewer_…", "", "Who confirmed the answer, or found the code silent."),
    ("_cited_by_…", "reviewer", "The reviewer chose the provision."),
    ("_cited_by_…", "program", "A program chose it, and the reviewer left it ticked."),
    ("_cited_by_…", "colleague", "An earlier reviewer chose it."),
    ("_cited_by_…", "unknown", "It was not recorded who chose it."),
    ("_given_…", "", "The answer in the reviewer's words, if the question has been edited since."),
    ("_mapped_by_…", "", "Who said that the edited question means the same, and mapped the answer to its options."),
    ("_outdated_…", "", "The law has changed since the last answer was given, or that is of another edition."),
]


def codebook_table(study: Study) -> Iterator[list[object]]:
    """The columns of the scheme are there only if some question has a use for them."""
    header = ["Variable", "Question", "Type", "Value", "Meaning"]
    if any(_scheme(question) != [""] * 4 or question.exclusive_ids for question in study.questions):
        header += SCHEME_COLUMNS
    yield [*header]
    for question in study.questions:
        for variable, kind, value, meaning, option in _values(question, study.spellings[question.pk]):
            excludes = "yes" if option in question.exclusive_options else ""
            yield [variable, question.text, kind, value, meaning, *_scheme(question), excludes][: len(header)]
    for variable, value, meaning in _notes(study):
        yield [variable, "", "", value, meaning, *[""] * len(SCHEME_COLUMNS)][: len(header)]


def _values(question: Question, spelling: Spelling) -> Iterator[tuple[str, str, object, str, str]]:
    """The variable, its type, a value, what that means, and the option that it stands for."""
    if not question.has_options:
        yield question.key, VALUE_TYPES[question.kind], "", "", ""
    kind = "Binary" if question.asked.is_yes_no else "Categorical"
    for option, code in spelling.codes.items():
        if not question.asked.is_multi:
            yield question.key, f"{kind}, mutually exclusive", code, option, option
        elif code:
            yield str(code), "Categorical, check all that apply", 1, option, option
            yield str(code), "Categorical, check all that apply", 0, f"Not: {option}", ""


def _scheme(question: Question) -> list[object]:
    parent = question.parent.key if question.parent else ""
    return [question.unit, question.definition, parent, " | ".join(question.parent_options)]


def _notes(study: Study) -> Iterator[tuple[str, object, str]]:
    if study.layout:
        yield "Every variable", MISSING, "No confirmed answer. The table of evidence has each answer's status."
        yield from DATED_NOTES[:-1]
        return
    yield "Every variable", MISSING, "No confirmed answer. The _status_ column says why."
    yield from DATED_NOTES if study.is_dated else UNDATED_NOTES
    yield from NOTES
    if any(question.parent_id for question in study.questions):
        yield "_status_…", NOT_APPLICABLE, "The answer to its parent question rules the question out."
    if any(entry.sources for _, entry in study.periods):
        yield "_citation_…", "", "Outside sources follow the provisions. The _links_ column has their addresses."
    for jurisdiction, edition, _ in study.grid.rows:
        if edition:
            yield "_edition_…", edition, f"The edition that was searched in {jurisdiction.key}."
