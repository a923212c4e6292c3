"""Judgments from any file that holds them: our own rows, Label Studio's or doccano's."""

import io
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath

from lexweave.errors import InvalidInput
from lexweave.formats import doccano
from lexweave.formats.label_studio import flat, tasks
from lexweave.formats.labelling import JudgmentFile
from lexweave.formats.reading import read_records
from lexweave.formats.record import Record
from lexweave.formats.sources import Source
from lexweave.formats.tables import MissingColumns
from lexweave.formats.tags import JudgmentRow, judgment_from
from lexweave.formats.zips import ZIP_MAGIC, open_zip, read_part

# The name of the one file in doccano's zip when its annotators share their labels.
DOCCANO_SHARED = "all"


def read_judgments(source: Source) -> Iterator[JudgmentRow]:
    """A row's `user` is empty where the file names none."""
    yield from read_judgment_file(source).rows


def read_judgment_file(source: Source, annotators: Mapping[str, str] | None = None) -> JudgmentFile:
    """`annotators` has names for the numbers or addresses of Label Studio's accounts."""
    file = JudgmentFile()
    task_records, flat_records = [], []
    examples: dict[str, list[Record]] = defaultdict(list)
    for user, member in _members(source):
        for record in _records(member):
            if tasks.is_task(record):
                task_records.append(record)
            elif flat.is_flat(record):
                flat_records.append(record)
            elif doccano.is_example(record):
                examples[user].append(record)
            else:
                row = judgment_from(record)
                file.rows.append(row if row.user else replace(row, user=user))
    tasks.read_tasks(task_records, file, annotators or {})
    flat.read_flat(flat_records, file, annotators or {})
    if examples:
        doccano.read_examples(examples, file)
    if not file.rows and (file.remarks or task_records):
        left_out = "".join(f" {remark}: {count:,}." for remark, count in file.remarks.items())
        raise InvalidInput(f"{source.name}: there is no submitted annotation.{left_out}")
    return file


def _records(source: Source) -> Iterator[Record]:
    try:
        return read_records(source, ["jurisdiction", "id", "tags"])
    except MissingColumns:
        for columns in (flat.COLUMNS, doccano.COLUMNS):
            with suppress(MissingColumns):
                return read_records(source, columns)
        raise


def _members(source: Source) -> list[tuple[str, Source]]:
    """doccano exports a zip with a file for each annotator. A workbook is a zip too, and holds no such file."""
    content = source.read()
    members = []
    if content.startswith(ZIP_MAGIC):
        archive = open_zip(source.name, content)
        for part in archive.infolist():
            path = PurePosixPath(part.filename)
            if "__MACOSX" in path.parts or path.suffix not in (".jsonl", ".json", ".csv", ".txt"):
                continue
            member = read_part(source.name, archive, part)
            if path.suffix == ".txt":
                _refuse_fasttext(source.name, member)
            # A member who has approved nothing gets an empty file.
            elif member.strip(b'"\r\n '):
                user = "" if path.stem == DOCCANO_SHARED else path.stem
                members.append((user, Source(part.filename, partial(io.BytesIO, member))))
    _refuse_fasttext(source.name, content)
    return members or [("", source.holding(content))]


def _refuse_fasttext(name: str, content: bytes) -> None:
    if content.startswith((b"__label__", b'"__label__')):
        raise InvalidInput(f"{name}: doccano's fastText export is not read; export the project as JSONL.")
