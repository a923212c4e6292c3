"""What writing and restoring agree on."""

from typing import Literal

import pydantic
from django.apps import apps as installed
from django.apps.registry import Apps
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

FORMAT_VERSION = 1
# An empty first member of this name shows in the first bytes of the file.
STAMP = "lexweave-backup"
MANIFEST = "manifest.json"
TABLES = "tables"
FILES = "files"
RESCUED = "home"
# The search index differs between the databases, so a restore builds it anew. Workers announce themselves.
# Receipts hold sealed credentials. Workers build Find's indexes again.
NOT_CARRIED = {"statutes.indexentry", "statutes.citation", "jobs.worker", "accounts.receipt", "retrieval.storedindex"}
NOT_CARRIED |= {"prediction.caseterms", "prediction.casecitation"}


class Table(pydantic.BaseModel):
    columns: list[str]
    rows: int


class Manifest(pydantic.BaseModel):
    format: Literal["lexweave-backup"]
    version: int
    made_at: str
    # The last one of each app. They say what the tables looked like.
    migrations: list[tuple[str, str]]
    tables: dict[str, Table]
    files: list[str]


def lexweave_apps() -> set[str]:
    """The others hold only logins, and failed tries at them."""
    return {app.label for app in installed.get_app_configs() if app.name.startswith("lexweave.")}


def latest_migrations() -> list[tuple[str, str]]:
    return [leaf for leaf in MigrationLoader(None).graph.leaf_nodes() if leaf[0] in lexweave_apps()]


def carried_models(apps: Apps) -> dict[str, type[Model]]:
    labels = lexweave_apps()
    return {
        model._meta.label_lower: model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.app_label in labels and model._meta.label_lower not in NOT_CARRIED
    }


def holds_data() -> bool:
    """More than a site has that was merely started."""
    models = carried_models(installed).items()
    return any(model._base_manager.exists() for label, model in models if not label.startswith(("platform.", "jobs.")))
