from typing import Annotated

import typer

from lexweave.accounts.users import find_user
from lexweave.platform.cli.statutes import Jurisdictions, Within, search_scope
from lexweave.platform.cli.terminal import AsOf, emit, emit_file, say
from lexweave.statutes.models import SavedSearch, SearchRun
from lexweave.statutes.saved_searches import keeping
from lexweave.statutes.saved_searches.log import LogFormat, hit_rows, log_file
from lexweave.statutes.saved_searches.recording import run_saved
from lexweave.statutes.saved_searches.serializers import SavedSearchSerializer, SearchRunSerializer

UserName = Annotated[str, typer.Option(help="Who does this.")]
Owner = Annotated[str, typer.Option(help="For a search that someone else has shared.")]


def add(
    name: str,
    query: str,
    user: UserName,
    jurisdiction: Jurisdictions = None,
    within: Within = "",
    as_of: AsOf = None,
    shared: Annotated[bool, typer.Option("--shared", help="Everyone may read and run it.")] = False,
) -> None:
    """Save a search, and record its first run."""
    scope = search_scope(jurisdiction, within, as_of)
    saved = keeping.save_search(find_user(user), name, query, *scope, as_of=as_of, is_shared=shared)
    _emit_run(keeping.numbered_run(saved, None))


def run(name: str, user: UserName, owner: Owner = "") -> None:
    """Run it again, and count the hits that are new, amended, renumbered or gone."""
    _emit_run(run_saved(_named(name, user, owner), find_user(user)))


def list_searches(user: UserName) -> None:
    """That user's own, and those that others have shared."""
    emit(SavedSearchSerializer(SavedSearch.objects.visible_to(find_user(user)), many=True).data)


def hits(
    name: str,
    user: UserName,
    owner: Owner = "",
    run: Annotated[int | None, typer.Option(min=1, help="Its number. Without it, the latest.")] = None,
    changed: Annotated[bool, typer.Option("--changed", help="Only what changed since the run before.")] = False,
) -> None:
    """What a run found."""
    recorded = keeping.numbered_run(_named(name, user, owner), run)
    _warn_if_cut(recorded)
    emit(row for row in hit_rows(recorded) if row["change"] or not changed)


def change(
    name: str,
    user: UserName,
    rename: Annotated[str | None, typer.Option(metavar="NAME")] = None,
    shared: Annotated[bool | None, typer.Option("--shared/--private")] = None,
) -> None:
    """Rename or share it."""
    emit([SavedSearchSerializer(keeping.change_search(_named(name, user), rename, shared)).data])


def remove(name: str, user: UserName) -> None:
    """Delete it, with its runs."""
    keeping.delete_search(_named(name, user))
    emit([{"removed": name}])


def export(
    name: str,
    user: UserName,
    owner: Owner = "",
    format: Annotated[LogFormat, typer.Option(case_sensitive=False)] = LogFormat.JSONL,
) -> None:
    """A saved search's log: its runs, with their editions and hits."""
    emit_file(log_file(_named(name, user, owner), format), format)


def _named(name: str, user: str, owner: str = "") -> SavedSearch:
    return keeping.search_named(find_user(user), name, find_user(owner) if owner else None)


def _emit_run(recorded: SearchRun) -> None:
    _warn_if_cut(recorded)
    row = SearchRunSerializer(recorded).data
    # Whole codes have too many editions for a line. The export lists them.
    emit([{"search": recorded.search.name, **row, "editions": len(recorded.editions)}])


def _warn_if_cut(recorded: SearchRun) -> None:
    if not recorded.is_complete:
        say(f"The hits were cut at a limit: more than these {recorded.count:,} may match.")
