"""A project's judgments or gold as rows, and as a file for a spreadsheet, Label Studio or doccano."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from enum import StrEnum
from typing import Any

from django.db.models import Case, F, Q, When

from lexweave.annotation.gold.results import Finished
from lexweave.annotation.judging.judgment_states import extras_of, with_tags
from lexweave.annotation.judging.passages import with_pinpoints
from lexweave.annotation.judging.rereading import amended_since, on_amended_words
from lexweave.annotation.models import Judgment, Project, Vocabulary
from lexweave.annotation.tags.codebook import export_codebook
from lexweave.formats import doccano, label_studio
from lexweave.formats.json_rows import json_line
from lexweave.formats.spreadsheets import csv_lines, xlsx_bytes
from lexweave.formats.tags import judgment_table
from lexweave.statutes.models import Provision, ProvisionQuerySet
from lexweave.statutes.proper_citations import with_citations

Row = dict[str, Any]


class Format(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"
    XLSX = "xlsx"
    LABEL_STUDIO = "label-studio"
    LABEL_STUDIO_CONFIG = "label-studio-config"
    DOCCANO = "doccano"


def export_tags(project: Project) -> Iterator[Row]:
    """Finished judgments, and unread provisions that have a flag or a note."""
    judgments = project.judgments.exclude(annotator=None).filter(Q(finished=True) | Q(flagged=True) | ~Q(note=""))
    named = judgments.annotate(
        jurisdiction=F("provision__jurisdiction__key"),
        key=F("provision__key"),
        user=F("annotator__username"),
        amended=amended_since(),
        repealed=F("provision__repealed"),
        quoted_text=_quoted_text(),
    )
    for judgment, tags in with_tags(named.order_by("annotator__key", "jurisdiction", "provision__position")):
        names = vars(judgment)
        row = {"jurisdiction": names["jurisdiction"], "id": names["key"], "tags": tags, "user": names["user"]}
        yield (
            row
            | _extras(judgment)
            | _marks(
                unread=not judgment.finished, amended=judgment.finished and names["amended"], repealed=names["repealed"]
            )
        )


def export_gold(project: Project) -> list[Row]:
    """An adjudicated row has the adjudicator's reason as its note."""
    finished = Finished(project)
    gold = finished.gold()
    verdicts = project.judgments.adjudicated().filter(Q(flagged=True) | ~Q(note="") | ~Q(passages=[]))
    extras = {verdict.provision_id: _extras(verdict) for verdict in verdicts.annotate(quoted_text=_quoted_text())}
    amended = _gold_on_amended_words(project, finished.adjudicated)
    return [
        {"jurisdiction": jurisdiction, "id": key, "tags": gold[pk], "adjudicated": pk in finished.adjudicated}
        | extras.get(pk, {})
        | _marks(amended=pk in amended, repealed=repealed)
        for pk, jurisdiction, key, repealed in _concerned(project).values_list(
            "pk", "jurisdiction__key", "key", "repealed"
        )
        if pk in gold
    ]


def cited_rows(project: Project, gold: bool = False) -> Iterator[Row]:
    """What leaves the site has the proper citation of each provision and passage."""
    return with_citations(export_gold(project) if gold else export_tags(project))


def export_file(project: Project, format: Format, gold: bool = False) -> tuple[Iterable[str | bytes], str]:
    """The content, and the suffix of its name."""
    rows = cited_rows(project, gold)
    match format:
        case Format.JSONL:
            return map(json_line, rows), "jsonl"
        case Format.CSV:
            return csv_lines(judgment_table(list(rows))), "csv"
        case Format.XLSX:
            return [xlsx_bytes({"Tags": judgment_table(list(rows))})], "xlsx"
        case Format.LABEL_STUDIO:
            return label_studio.task_lines(_by_provision(project, rows), list(export_codebook(project))), "json"
        case Format.LABEL_STUDIO_CONFIG:
            tags = project.tags.live()
            definitions = {tag.name: tag.definition for tag in tags if tag.definition}
            return [label_studio.labeling_config(dict.fromkeys(tag.name for tag in tags), definitions)], "xml"
        case Format.DOCCANO:
            examples = (
                doccano.example_row(data, row) for data, its_rows in _by_provision(project, rows) for row in its_rows
            )
            return map(json_line, examples), "jsonl"


def _quoted_text() -> Case:
    """Few judgments have passages, and only those need their provision's text."""
    return Case(When(~Q(passages=[]), then=F("provision__text")))


def _extras(judgment: Judgment) -> Row:
    """For a judgment that has its `quoted_text`."""
    extras = extras_of(judgment)
    if judgment.passages:
        extras["passages"] = with_pinpoints(judgment.passages, vars(judgment)["quoted_text"])
    return extras


def _marks(**marks: bool) -> Row:
    """A row has each only where it holds."""
    return {name: True for name, holds in marks.items() if holds}


def _gold_on_amended_words(project: Project, adjudicated: Container[int]) -> set[int]:
    """The adjudication was made on earlier words or, where there is none, a judgment that counts instead was."""
    only_counted = project.gold_annotator_id if project.vocabulary == Vocabulary.FREE else None
    return {
        provision
        for provision, annotator in on_amended_words(project).values_list("provision", "annotator")
        if annotator is None or (provision not in adjudicated and only_counted in (None, annotator))
    }


def _concerned(project: Project) -> ProvisionQuerySet:
    """What the project covers, and what it has judgments on from before it was narrowed."""
    judged = Provision.objects.filter(pk__in=project.judgments.values("provision"))
    return (project.selection.provisions().in_force() | judged).in_order()


def _by_provision(project: Project, rows: Iterable[Row]) -> Iterator[label_studio.Task]:
    judgments = defaultdict(list)
    for row in rows:
        judgments[row["jurisdiction"], row["id"]].append(row)
    for provision in _concerned(project).select_related("jurisdiction").iterator():
        names = {"jurisdiction": provision.jurisdiction.key, "provision": provision.key}
        # Neither tool takes an empty text.
        data = {"text": provision.text or provision.title, "title": provision.title, **names}
        yield data, judgments[provision.jurisdiction.key, provision.key]
