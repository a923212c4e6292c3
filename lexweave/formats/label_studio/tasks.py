"""Label Studio's JSON export: whose judgment each annotation is, and what is no judgment at all."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from lexweave.formats.label_studio.accounts import Accounts, account_of
from lexweave.formats.label_studio.results import check_shape, gives_tags, kind_of, labelling_of, questions_to_name
from lexweave.formats.label_studio.writing import CARRIED, OURS
from lexweave.formats.labelling import JudgmentFile, Labelling
from lexweave.formats.record import Record
from lexweave.formats.tags import JudgmentRow, definition_from

Annotation = Mapping[str, Any]


def is_task(record: Record) -> bool:
    return "tags" not in record.values and (isinstance(record.values.get("data"), dict) or _is_annotation(record))


def _is_annotation(record: Record) -> bool:
    """A storage that Label Studio exports to gets each annotation alone, with its task inside."""
    return isinstance(record.values.get("task"), dict) and "result" in record.values


def judgments_in(record: Record) -> Iterator[JudgmentRow]:
    """Skipped annotations, drafts and predictions are no judgments."""
    file = JudgmentFile()
    read_tasks([record], file, {})
    yield from file.rows


def read_tasks(records: Sequence[Record], file: JudgmentFile, annotators: Mapping[str, str]) -> None:
    accounts = Accounts(annotators)
    tasks = []
    for record in records:
        with _shape_checked(record):
            tasks.append(_task_from(record, file, accounts))
    results = [(task, result) for task in tasks for annotation in task.annotations for result in annotation["result"]]
    named_questions = questions_to_name(result for _, result in results)
    reader = _Reader(file, accounts, named_questions)
    for task in tasks:
        with _shape_checked(task.data):
            reader.read(task)
    if results and not any(gives_tags(result) for _, result in results):
        task, result = results[0]
        raise task.data.error(f"Label Studio's {kind_of(result)!r} results give no tags, and the file has no others.")
    if named_questions:
        listed = ", ".join(sorted(named_questions))
        file.remarks[f"Questions whose names begin their tags ({listed})"] += len(named_questions)
    if unnamed := sorted(accounts.unnamed):
        advice = f"as label-studio-{unnamed[0]} is. Name them with --annotator {unnamed[0]}=NAME or on the upload page"
        file.remarks[f"Annotators whom the file only numbers, {advice}"] += len(unnamed)


@contextmanager
def _shape_checked(record: Record) -> Iterator[None]:
    try:
        yield
    except (AttributeError, KeyError, TypeError) as error:
        raise record.error("these are not annotations as Label Studio exports them in JSON.") from error


@dataclass(frozen=True)
class _Task:
    data: Record
    # Those that were submitted.
    annotations: list[Annotation]
    # The judgments that went out with it, by their annotation's id.
    exported: Mapping[str, Mapping[str, Any]]


def _task_from(record: Record, file: JudgmentFile, accounts: Accounts) -> _Task:
    task: Mapping[str, Any] = record.values
    if _is_annotation(record):
        task = {**task["task"], "annotations": [task], "drafts": [], "predictions": []}
    annotations = task.get("annotations") or task.get("completions") or []
    drafts = task.get("drafts") or []
    for work in [*annotations, *(draft for draft in drafts if isinstance(draft, dict))]:
        accounts.learn_from(work)
    submitted = [work for work in annotations if not (work.get("was_cancelled") or work.get("skipped"))]
    for annotation in submitted:
        for result in annotation["result"]:
            check_shape(result)
    left_out = {
        "Skipped annotations": len(annotations) - len(submitted),
        "Drafts": len(drafts),
        "Predictions": len(task.get("predictions") or []),
    }
    file.remarks.update({f"{kind} left out, since they are no judgments": n for kind, n in left_out.items() if n})
    ours = (task.get("meta") or {}).get(OURS, {})
    file.definitions += [definition_from(Record(record.where, row)) for row in ours.get("codebook", [])]
    return _Task(
        Record(record.where, {key.casefold(): value for key, value in task["data"].items()}),
        submitted,
        ours.get("judgments", {}),
    )


@dataclass(frozen=True)
class _Reader:
    file: JudgmentFile
    accounts: Accounts
    named_questions: set[str]

    def read(self, task: _Task) -> None:
        """New annotations come last, so that they supersede a change that their author made to someone else's."""
        originals = [(annotation, _original_of(annotation, task)) for annotation in task.annotations]
        for annotation, original in sorted(originals, key=lambda pair: pair[1] is None):
            labelling = labelling_of(annotation["result"], task.data, self.named_questions)
            if original is None:
                self._add_new(task, annotation, labelling)
            else:
                self._add_returned(task, annotation, labelling, original)

    def _add_new(self, task: _Task, annotation: Annotation, labelling: Labelling) -> None:
        origins = {result.get("origin") for result in annotation["result"]}
        was_suggested = annotation.get("parent_prediction") or origins & {"prediction", "prediction-changed"}
        user = self.accounts.name(account_of(annotation.get("completed_by")))
        self._add(task, labelling, user, {"suggestions_visible": True} if was_suggested else {})

    def _add_returned(
        self, task: _Task, annotation: Annotation, labelling: Labelling, original: Mapping[str, Any]
    ) -> None:
        """Label Studio books it to the account that uploaded it, and notes the last account that changed it."""
        author = Record(task.data.where, original).name("user")
        carried = {"user": author} | {name: original[name] for name in CARRIED if name in original}
        uploader = account_of(annotation.get("completed_by"))
        editor = account_of(annotation.get("updated_by")) or uploader
        exported_tags = original.get("tags")
        # Earlier exports do not say what their tags were, so only a second account shows a change.
        has_same_tags = editor == uploader if exported_tags is None else set(labelling.tags) == set(exported_tags)
        if has_same_tags and not (labelling.notes or labelling.passages):
            self._add(task, labelling, author, carried)
            return
        # The change was made on the words that were exported.
        changed = {**carried, "amended": False}
        if not author or not editor:
            self._add(task, labelling, author, changed)
        elif editor == uploader and not self.accounts.given_name(editor):
            # Nobody has said who used that account, so the judgment says where its change came from.
            labelling.notes.append(f"Changed in Label Studio, from its account {editor}.")
            self._add(task, labelling, author, changed)
            advice = f"unless you name that account with --annotator {editor}=NAME or on the upload page"
            kept = "Judgments changed from the account that uploaded them, which keep their author"
            self.file.remarks[f"{kept} {advice}"] += 1
        elif self.accounts.name(editor).casefold() == author.casefold():
            self._add(task, labelling, author, changed)
        else:
            if exported_tags is not None:
                self._add(task, Labelling(list(exported_tags)), author, carried)
            self._add(task, labelling, self.accounts.name(editor), {})
            self.file.remarks["Judgments changed by another than their author, stored as each one's own"] += 1

    def _add(self, task: _Task, labelling: Labelling, user: str, carried: Mapping[str, Any]) -> None:
        name = Record(task.data.where, {"user": user}).name("user")
        self.file.rows.append(labelling.row(task.data, name, carried, self.file.remarks))


def _original_of(annotation: Annotation, task: _Task) -> Mapping[str, Any] | None:
    """The judgment that went out as this annotation. A copy made in Label Studio is the copier's work."""
    for id in (annotation.get("import_id"), annotation.get("id")):
        if str(id) in task.exported:
            return task.exported[str(id)]
    is_made_there = task.exported and "import_id" in annotation and annotation["import_id"] is None
    if is_made_there or annotation.get("parent_annotation"):
        return None
    # Earlier exports have only this, and so do tasks that were moved to another project there.
    return next((ours for result in annotation["result"] if (ours := (result.get("meta") or {}).get(OURS))), None)
