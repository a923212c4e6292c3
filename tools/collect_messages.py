"""Collects the messages that are written in English and translated when they are shown: `make messages` runs it.

Jobs store their titles and logs, and the readers of files know no Django, so none of these can call gettext. Their
f-strings become the entries of the catalog `stored`, with {0}, {1} for the values. `pages/translating.py` uses them.
"""

import ast
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import polib

# The command line, the API's own documentation, a study's static site and its files are in English.
LEFT_OUT = re.compile(
    r"(^|/)(migrations|cli|api|site|exporting|maps|american_codes)(/|\.py)|^platform/(settings|supervisor|worker)"
)
# In these modules every whole sentence is for people.
ABOUT_FILES_AND_JOBS = re.compile(r"^formats/|^jobs/|/importing")
SENTENCE = re.compile(r"(\{0\}\W? |1 |[A-Z][a-z]).* .*[.:]")
# By the name of a call: which of its arguments a person reads.
READ_BY_PEOPLE = {
    **dict.fromkeys(["InvalidInput", "NotFound", "Conflict", "Unavailable", "LexweaveError"], slice(0, 1)),
    **dict.fromkeys(["log", "log_rows", "listed", "error", "leave_out", "Doubt"], slice(0, 3)),
    **dict.fromkeys(["progress", "each", "Outcome", "JobSpec", "upload_order"], slice(1, 2)),
}
# Or it is first put into one of these variables. The last line has the reasons for which a reader leaves words out.
VARIABLES = {
    *("summary", "message", "title", "cause", "reason", "advice", "doubt", "OUTCOMES"),
    *("EDITORIAL", "CONTENTS", "HIDDEN", "NAVIGATION", "FURNITURE", "CONTROLS", "SYMBOLS", "DELETED", "FIELD_CODES"),
}


def templates_in(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield _escaped(node.value)
    elif isinstance(node, ast.JoinedStr):
        fields = iter(range(len(node.values)))
        yield "".join(
            _escaped(str(part.value)) if isinstance(part, ast.Constant) else f"{{{next(fields)}}}"
            for part in node.values
        )
    elif isinstance(node, ast.IfExp | ast.BinOp | ast.Dict):
        for child in ast.iter_child_nodes(node):
            yield from templates_in(child)


def messages_in(node: ast.AST, takes_sentences: bool) -> Iterator[str]:
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    values: list[ast.expr] = []
    if isinstance(node, ast.Call):
        name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
        if "gettext" in name or name == "exception":
            return
        values = node.args[READ_BY_PEOPLE.get(name.lstrip("_"), slice(0))]
        values += [keyword.value for keyword in node.keywords if keyword.arg == "message"]
    elif isinstance(node, ast.Assign | ast.AugAssign):
        target = node.targets[0] if isinstance(node, ast.Assign) else node.target
        values = [node.value] if getattr(target, "id", "") in VARIABLES else []
    for text in (text.strip() for value in values for text in templates_in(value)):
        if re.search(r"[A-Za-z]{4}", text) and (" " in text or text.istitle()):
            yield text
    if isinstance(node, ast.Constant | ast.JoinedStr):
        yield from (text.strip() for text in templates_in(node) if takes_sentences and SENTENCE.fullmatch(text.strip()))
    elif not is_docstring:
        for child in ast.iter_child_nodes(node):
            yield from messages_in(child, takes_sentences)


def _escaped(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def main(package: Path) -> None:
    messages: set[str] = set()
    for path in package.rglob("*.py"):
        if not LEFT_OUT.search(name := path.relative_to(package).as_posix()):
            messages.update(messages_in(ast.parse(path.read_bytes()), bool(ABOUT_FILES_AND_JOBS.search(name))))
    for folder in package.glob("locale/*/LC_MESSAGES"):
        catalog = polib.pofile(str(folder / "stored.po"), wrapwidth=0)
        known = {entry.msgid: entry.msgstr for entry in catalog}
        catalog[:] = [polib.POEntry(msgid=message, msgstr=known.get(message, "")) for message in sorted(messages)]
        catalog.save()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
