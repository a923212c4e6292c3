"""The files of one import: as given, in folders and in zips."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from lexweave.errors import InvalidInput
from lexweave.formats.codes.documents import Findings
from lexweave.formats.sources import Source
from lexweave.formats.zips import ZIP_MAGIC, open_zip, read_part

MAX_FILES = 200_000
MAX_BYTES = 2**30
# These mark a zip as one document.
WORD_PART, WORKBOOK_PART = "word/document.xml", "[Content_Types].xml"
_OF_THE_SYSTEM = re.compile(r"(^|/)(\.(?!\.?/)|__MACOSX/|~\$|Thumbs\.db$)")


def natural_order(name: str) -> list[tuple[str, int]]:
    """2 comes before 10."""
    return [(word, int(digits or -1)) for word, digits in re.findall(r"(\D*)(\d{0,18})", name.casefold())]


def is_index(name: str) -> bool:
    return posixpath.basename(name).lower().lstrip("_").startswith("index.")


class Files:
    """Iterating gives each file, and whether the user named it or it only lay in a folder or zip."""

    def __init__(self, sources: Sequence[Source], findings: Findings) -> None:
        self.findings, self.bytes_read = findings, 0
        self._files: list[tuple[Source, bool]] = []
        for source in sorted(sources, key=lambda source: not is_index(source.name)):
            inside = self._inside(source)
            self._files += (
                [(source, True)] if inside is None else [(file, False) for file in sorted(inside, key=_place)]
            )
            if len(self._files) > MAX_FILES:
                raise InvalidInput(f"{source}: more than {MAX_FILES:,} files; import them in parts.")
        self._by_name = {source.name: source for source, _ in self._files}
        self._included: set[str] = set()

    def __len__(self) -> int:
        return len(self._files)

    def __iter__(self) -> Iterator[tuple[Source, bool]]:
        return (file for file in self._files if file[0].name not in self._included)

    def read(self, source: Source) -> bytes:
        content = source.read()
        self.bytes_read += len(content)
        if self.bytes_read > MAX_BYTES:
            raise InvalidInput(f"{source}: the files come to more than {MAX_BYTES // 2**30} GB; import them in parts.")
        return content

    def include(self, into: Source, href: str) -> Source | None:
        """None if it is missing. An included file is not also read on its own."""
        top = into.name.split("/")[0] if "/" in into.name and into.path is None else ""
        name = posixpath.normpath(posixpath.join(posixpath.dirname(into.name), href))
        if re.match(r"/|\\|[\w+.-]+:", href) or name.startswith("..") or not name.startswith(f"{top}/" if top else ""):
            raise InvalidInput(f"{into}: the include {href!r} leaves the upload.")
        # A browser sends the files of several folders without their paths.
        found = self._by_name.get(name) or self._beside(into, href, name) or self._by_name.get(posixpath.basename(name))
        if found and (found.name in self._included or found.name == into.name):
            raise InvalidInput(f"{into}: {href!r} is included twice, or includes itself.")
        self._included.update([found.name] if found else [])
        return found

    def _beside(self, into: Source, href: str, name: str) -> Source | None:
        """A file that a command names may include those in and below its folder."""
        if into.path is None or not (path := into.path.parent / href).is_file():
            return None
        if not path.resolve().is_relative_to(into.path.parents[into.name.count("/")].resolve()):
            raise InvalidInput(f"{into}: the include {href!r} leaves the upload.")
        return replace(Source.at(path), name=name)

    def _inside(self, source: Source) -> list[Source] | None:
        if source.path and source.path.is_dir():
            return list(self._in_folder(source.path.resolve()))
        # A pipe can be read only once.
        if source.path and not source.path.is_file():
            return None
        with source.open() as stream:
            if stream.read(len(ZIP_MAGIC)) != ZIP_MAGIC:
                return None
        archive = open_zip(source.name, source.read(), MAX_BYTES)
        if {WORD_PART, WORKBOOK_PART} & set(archive.namelist()):
            return None
        members = {member.filename.replace("\\", "/"): member for member in archive.infolist() if not member.is_dir()}
        if outside := next((name for name in members if name.startswith("/") or ".." in name.split("/")), None):
            raise InvalidInput(f"{source}: the path {outside!r} leaves the zip.")
        return [
            Source(posixpath.normpath(f"{source.name}/{name}"), partial(_unzipped, source.name, archive, member))
            for name, member in members.items()
            if not _OF_THE_SYSTEM.search(name)
        ]

    def _in_folder(self, folder: Path) -> Iterator[Source]:
        for path in folder.rglob("*"):
            name = path.relative_to(folder).as_posix()
            if _OF_THE_SYSTEM.search(name):
                continue
            if not path.resolve().is_relative_to(folder):
                self.findings.skipped.append(f"{folder.name}/{name}: a link that leaves the folder")
            elif path.is_file():
                yield Source(f"{folder.name}/{name}", Source.at(path).open)


def _place(source: Source) -> list[tuple[int, list[tuple[str, int]]]]:
    """In each folder the index, then the other files, then the folders."""
    *folders, name = source.name.split("/")
    stem = posixpath.splitext(name)[0]
    return [*((2, natural_order(folder)) for folder in folders), (not is_index(name), natural_order(stem))]


def _unzipped(name: str, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> io.BytesIO:
    return io.BytesIO(read_part(name, archive, member))
