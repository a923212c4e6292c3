"""A release as a Frictionless Data Package, for an archive."""

import json
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from django.utils.text import slugify

from lexweave.formats.json_rows import json_line
from lexweave.formats.spreadsheets import csv_lines
from lexweave.formats.stata import Column
from lexweave.publishing.content import Content, Log
from lexweave.publishing.files import sha256
from lexweave.publishing.freezing.exports import Exports
from lexweave.publishing.licences import LICENCES
from lexweave.publishing.package import documents
from lexweave.publishing.package.tables import Table, law_path, tables_of

MEDIA_TYPES = {
    "csv": "text/csv",
    "md": "text/markdown",
    "cff": "application/yaml",
    "json": "application/json",
    "jsonl": "application/x-ndjson",
    "dta": "application/x-stata-dta",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


class Resource(NamedTuple):
    path: str
    description: str
    content: bytes
    table: Table | None = None


def package_files(content: Content, exports: Exports) -> dict[str, bytes]:
    resources = [*map(_csv, tables_of(content, exports)), *_other_resources(content, exports)]
    described = {resource.path: resource.description for resource in resources}
    if content.laws:
        described["law/"] = "The text of each cited wording."
    files = {resource.path: resource.content for resource in resources}
    files |= {law_path(number): law.text.encode() for number, law in enumerate(content.laws, start=1)}
    files["README.md"] = documents.readme(content, described, exports.left_out).encode()
    files["datapackage.json"] = json.dumps(_descriptor(content, resources), ensure_ascii=False, indent=1).encode()
    files["SHA256SUMS"] = "".join(f"{sha256(file)}  {path}\n" for path, file in sorted(files.items())).encode()
    return files


def _csv(table: Table) -> Resource:
    lines = csv_lines([[column.name for column in table.columns], *table.rows], for_excel=False)
    return Resource(f"data/{table.name}.csv", table.description, "".join(lines).encode(), table)


def _log(number: int, log: Log) -> Resource:
    lines = "".join(map(json_line, log.rows))
    return Resource(f"logs/{number}-{log.kind}.jsonl", f"Search log: {log.name}", lines.encode())


def _other_resources(content: Content, exports: Exports) -> list[Resource]:
    resources = [
        Resource("data/panel.dta", "The panel for Stata, with labels.", exports.stata),
        Resource("data/workbook.xlsx", "The dated rows as a workbook in the shape of LawAtlas's.", exports.workbook),
        Resource("codebook.md", "The questions, to read.", documents.codebook_document(content).encode()),
        Resource("protocol.md", "How the study was done.", documents.protocol_document(content).encode()),
        *(_log(number, log) for number, log in enumerate(content.logs, start=1)),
        Resource("release.json", "The whole release in one file.", content.model_dump_json().encode()),
        Resource("CITATION.cff", "The citation, for programs.", documents.citation_file(content).encode()),
    ]
    return [resource for resource in resources if resource.content]


def _descriptor(content: Content, resources: list[Resource]) -> dict[str, Any]:
    protocol = content.protocol
    contributors = [{"title": author, "role": "author"} for author in protocol.authors]
    if protocol.publisher:
        contributors.append({"title": protocol.publisher, "role": "publisher"})
    descriptor: dict[str, Any] = {
        "profile": "data-package",
        "name": slugify(protocol.title) or "release",
        "title": protocol.title,
        "description": protocol.abstract or protocol.title,
        "version": f"{content.number}.0.0",
        "created": content.made_at.isoformat(),
        "contributors": contributors,
        "citation": content.citation,
    }
    if licence := LICENCES.get(protocol.licence):
        descriptor["licenses"] = [{"name": protocol.licence, "title": licence.title, "path": licence.url}]
    return descriptor | {"resources": list(map(_resource_descriptor, resources))}


def _resource_descriptor(resource: Resource) -> dict[str, Any]:
    path = PurePosixPath(resource.path)
    suffix = path.suffix.removeprefix(".")
    descriptor = {
        "name": resource.table.name if resource.table else path.name.lower(),
        "path": resource.path,
        "description": resource.description,
        "format": suffix,
        "mediatype": MEDIA_TYPES[suffix],
        "bytes": len(resource.content),
        "hash": f"sha256:{sha256(resource.content)}",
    }
    if not resource.table:
        # Otherwise frictionless would guess a table's schema for a log or a workbook, and find fault with it.
        return descriptor | {"type": "file"}
    return descriptor | {
        "profile": "tabular-data-resource",
        "encoding": "utf-8",
        "dialect": {"delimiter": ",", "doubleQuote": True, "skipInitialSpace": False},
        "schema": {"fields": list(map(_field, resource.table.columns)), "missingValues": [""]},
    }


def _field(column: Column) -> dict[str, str]:
    values = "; ".join(f"{value} = {label}" for value, label in column.value_labels.items())
    return {
        "name": column.name,
        "type": "string" if column.type == "text" else column.type,
        "description": f"{column.label} ({values})" if values else column.label,
    }
