"""The tree of commands."""

from collections.abc import Callable

import typer

from lexweave.platform.cli import (
    alignment,
    annotation,
    cases,
    citations,
    coding,
    comparisons,
    downloads,
    naming,
    prediction,
    projects,
    proposers,
    publishing,
    retrieval,
    saved_searches,
    screening,
    site,
    statutes,
    surveys,
    upkeep,
    users,
)

Commands = dict[str, Callable[..., object]]


def _group(summary: str, commands: Commands) -> typer.Typer:
    group = typer.Typer(help=summary, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    for name, command in commands.items():
        group.command(name)(command)
    return group


app = _group(
    "Browse, tag, compare and apply statutes. Django's own commands, such as check and shell, work too.",
    {
        "up": site.up,
        "web": site.web,
        "worker": site.worker,
        "search": statutes.search,
        "search-cases": cases.search_cases,
        "find": retrieval.find,
        "cite": citations.cite,
        "check-citations": citations.check_citations,
        "index": statutes.index,
        "name-jurisdiction": naming.name_jurisdiction,
        "name-code": naming.name_code,
        "date-edition": statutes.date_edition,
        "agreement": annotation.agreement,
        "screen": screening.screen,
        "train": prediction.train,
        "compare": comparisons.compare,
        "predict": prediction.predict,
        "align": alignment.align,
        "counterparts": alignment.counterparts,
        "borrowing": alignment.borrowing,
        "survey": surveys.survey,
        "survey-agreement": coding.agreement,
        "protocol": publishing.protocol,
        "release": publishing.release,
        "withdraw-release": publishing.withdraw_release,
        "fetch-models": downloads.fetch_models,
        "backup": upkeep.backup,
        "restore": upkeep.restore,
    },
)
GROUPS: dict[str, tuple[str, Commands]] = {
    "import": (
        "Load files. A file with a fault imports nothing.",
        {
            "code": statutes.import_code,
            "tags": annotation.import_tags,
            "links": annotation.import_links,
            "codebook": annotation.import_codebook,
            "cases": cases.import_cases,
            "model": prediction.import_model,
            "answers": surveys.import_answers,
            "survey": surveys.import_survey,
        },
    ),
    "export": (
        "Write what an import takes.",
        {
            "code": statutes.export_code,
            "tags": annotation.export_tags,
            "links": annotation.export_links,
            "codebook": annotation.export_codebook,
            "screening": screening.export_screening,
            "finds": screening.export_finds,
            "cases": cases.export_cases,
            "model": prediction.export_model,
            "survey": surveys.export_survey,
            "codings": coding.export_codings,
            "search": saved_searches.export,
            "release": publishing.export_release,
        },
    ),
    "show": (
        "Read the law, the cases and the state of the site.",
        {
            "jurisdictions": statutes.jurisdictions,
            "provision": statutes.provision,
            "levels": statutes.levels,
            "editions": statutes.editions,
            "amendments": statutes.amendments,
            "references": statutes.references,
            "timeline": statutes.timeline,
            "dataset": cases.show_dataset,
            "correlations": cases.correlations,
            "withdrawals": cases.show_withdrawals,
            "releases": publishing.show_releases,
            "status": upkeep.show_status,
            "audit": upkeep.show_audit,
        },
    ),
    "remove": (
        "Take back a mistake. People's work is never deleted.",
        {
            "jurisdiction": statutes.remove_jurisdiction,
            "project": projects.remove,
            "dataset": cases.remove_dataset,
            "case": cases.remove_case,
            "model": prediction.remove_model,
            "survey": surveys.remove,
        },
    ),
    "project": (
        "Run a project.",
        {
            "add": projects.add,
            "assign": projects.assign,
            "progress": projects.show_progress,
            "tag": projects.tag,
            "suggest": alignment.suggest,
            "compare-aligners": alignment.compare_methods,
            "adjudicate": projects.adjudicate,
            "accept-unanimous": projects.accept_unanimous,
        },
    ),
    "coding": (
        "Have a survey coded twice.",
        {"assign": coding.assign, "progress": coding.show_progress, "accept": coding.accept},
    ),
    "saved-search": (
        "Keep a search, with a record of each run.",
        {
            "add": saved_searches.add,
            "run": saved_searches.run,
            "list": saved_searches.list_searches,
            "hits": saved_searches.hits,
            "change": saved_searches.change,
            "remove": saved_searches.remove,
        },
    ),
    "model": ("Model versions.", {"list": prediction.list_versions, "promote": prediction.promote}),
    "proposer": ("What proposes a survey's answers.", {"records": proposers.records, "score": proposers.score}),
    "answer-server": ("A language model for surveys.", {"set": surveys.set_server, "remove": surveys.remove_server}),
    "job": ("Follow jobs.", {"list": site.list_jobs, "show": site.show_job, "cancel": site.cancel_job}),
    "user": (
        "Accounts.",
        {
            "add": users.add,
            "list": users.list_users,
            "reset": users.reset,
            "revoke": users.revoke,
            "change": users.change,
        },
    ),
    "demo": ("The invented sample.", {"load": site.load_demo, "remove": site.remove_demo}),
}
for name, (summary, commands) in GROUPS.items():
    app.add_typer(_group(summary, commands), name=name)

_ONLY_READING = {"up", "web", "worker", "search", "cite", "check-citations", "agreement", "predict", "show", "export"}
_ONLY_READING |= {"find", "screen", "model list", "job list", "job show", "user list", "project progress"}
_ONLY_READING |= {"saved-search list", "saved-search hits", "survey-agreement", "coding progress", "search-cases"}


def is_audited(arguments: list[str]) -> bool:
    names = {" ".join(arguments[:length]) for length in (1, 2)}
    return bool(arguments) and not (names & _ONLY_READING or {"--help", "--dry-run"} & set(arguments))
