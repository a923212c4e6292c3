"""Every route, as every kind of visitor. A new route fails here until it has a rule."""

import re

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.urls import URLResolver, get_resolver
from django.utils import timezone

from lexweave.alignment.comparing import start_on_selection
from lexweave.alignment.correspondence.making import sections_in
from lexweave.alignment.models import BorrowingSearch, CorrespondenceTable, MethodComparison, Run, SharedText
from lexweave.annotation.links import add_link
from lexweave.annotation.models import Project
from lexweave.annotation.tags.retagging import rename_tag
from lexweave.annotation.team.assignments import assign
from lexweave.annotation.team.projects import save_project
from lexweave.formats.codes.corrections import Action, Correction
from lexweave.jobs.launching import run_here
from lexweave.jobs.models import Job
from lexweave.ml.monitor import SILENT
from lexweave.platform.demo.loading import WORDS_ALONE, load_sample
from lexweave.prediction.comparing import start_comparison
from lexweave.prediction.models import Case, Comparison, Dataset, NamedModel, Trial
from lexweave.publishing.models import Release
from lexweave.publishing.protocols import save_protocol
from lexweave.publishing.releasing import release_order
from lexweave.screening.models import Screening
from lexweave.statutes.models import Jurisdiction, KeptCorrection, Preview, Provision
from lexweave.statutes.saved_searches.keeping import save_search
from lexweave.surveys.evidence.server import set_server
from lexweave.surveys.models import Cell, Question, Survey

EVERYONE = {"annotator", "outsider", "analyst", "admin"}
IN_PROJECT = EVERYONE - {"outsider"}
TAGGERS = {"annotator", "admin"}
READERS = {"analyst", "admin"}
ADMIN = {"admin"}
OPEN = ["healthz", "login/", "logout/", "language/", "login/sso/", "login/sso/finish/"]
# The first pattern that matches "METHOD route" decides; the API's prefix is left out.
RULES = [
    (r"\w+ (users|status|audit|jobs|workers|imports|sample)/.*", ADMIN),
    # The search is the analyst's, and shared.
    (r"(PATCH|DELETE) search/saved/<pk>/|\w+ search/saved/<pk>/(settings|delete)/", {"analyst"}),
    (r"\w+ search/saved/.*", EVERYONE),
    (r"\w+ (projects/)?screenings/.*|\w+ projects/<pk>/screening/(samples|finds)/", READERS),
    (r"\w+ projects/<pk>/screening/(read|queue|judgments)/.*", TAGGERS),
    (r"POST projects/<pk>/screening/", ADMIN),
    (r"GET projects/<pk>/screening/progress/", READERS),
    (r"GET coding/", EVERYONE),
    # The sample made these, so they are no analyst's.
    (r"DELETE (correspondences|borrowings)/<pk>/|POST (correspondences|borrowings)/<pk>/delete/", ADMIN),
    (r"\w+ (correspondences|borrowings)/.*|POST alignments/<pk>/(.*/correct|provisions/.*)/", READERS),
    (r"GET provisions/<pk>/subjects/|GET alignments/<pk>/clusters/.*", READERS),
    (r"\w+ surveys/<pk>/(coders|codings)/import/", ADMIN),
    (r"\w+ surveys/(import|server|<pk>/cells/import)/", ADMIN),
    # Only the annotator has the jurisdiction assigned.
    (r"\w+ surveys/<pk>/code/.*", {"annotator"}),
    (r"\w+ (surveys|releases)/.*", READERS),
    (r"\w+ find/(beside-search/)?|GET .*/picker/", EVERYONE),
    (r"\w+ .*/(import|new|settings|train|promote|assign|suggest|adopt|repeat)/.*", ADMIN),
    (r"POST (alignments/comparisons|counterparts)/", ADMIN),
    (r"GET (.*/)?counterparts/.*", READERS),
    # The project is in the form, which offers only the annotator's own.
    (r"POST (search|find)/tag/.*", TAGGERS | {"outsider"}),
    (r"\w+ codes/<pk>/names/.*|PATCH jurisdictions/<pk>/names/.*", ADMIN),
    (r"\w+ citations/", EVERYONE),
    (r"POST (codes/)?editions/.*", ADMIN),
    (r"GET (search/|citation/|editions/.*)|\w+ provisions/<pk>/heading/", EVERYONE),
    (r"\w+ (predict|batches)/<pk>/.*", {"analyst"}),
    # The case is an imported one. Only one that an analyst shared is that analyst's to withdraw or correct.
    (r"\w+ cases/<pk>/withdraw/|GET datasets/<pk>/delete/|DELETE models/<pk>/versions/.*", ADMIN),
    (r"PATCH cases/<pk>/", set()),
    (r"(POST|PATCH|DELETE) (projects|models|alignments|comparisons|datasets|jurisdictions)/(<pk>/)?", ADMIN),
    (r"POST .*/(delete|cancel)/|(POST|PUT|DELETE) projects/<pk>/(tags/|assignments/.*|adjudication/.*)", ADMIN),
    # The sample's tags are shared, and its link is the annotator's.
    (r"(POST|PATCH|DELETE) projects/<pk>/(tags|tag-changes)/.*", ADMIN),
    (r"DELETE projects/<pk>/links/.*", {"annotator"}),
    (r"\w+ projects/<pk>/(tag|link|judgments)/.*|(POST|PUT) projects/<pk>/links/(state/)?", TAGGERS),
    (r"GET .*/(export|agreement)/|GET projects/<pk>/adjudication/.*", READERS),
    (r"GET projects/<pk>/screen/", READERS),
    (r"GET projects/<pk>/.*", IN_PROJECT),
    (r"GET (cases|models|alignments|comparisons)/.*|\w+ (predict|predictions|batches|datasets)/.*", READERS),
    (r"GET (|me/|schema/|label/|projects/|(codes|jurisdictions|provisions|sources)/.*)", EVERYONE),
    (r"\w+ (account/.*|me/token/|language/catalog.js)", EVERYONE),
]


def routes(resolver=None, prefix=""):
    for entry in (resolver or get_resolver()).url_patterns:
        route = prefix + str(entry.pattern).replace("int:", "")
        yield from routes(entry, route) if isinstance(entry, URLResolver) else [route]


@pytest.fixture
def url_of(annotator, analyst):
    def run(order):
        run_here(order, SILENT)

    load_sample(run)
    start_comparison(run, Dataset.objects.get(), ["se", "ml-knn"], seeds=1)
    start_on_selection(run, project=Project.objects.get(), tagged_only=True, auto_settings=WORDS_ALONE)
    project = save_project(Project.objects.get(), members=[annotator.user], open_to_all=False)
    query = analyst.user.queries.create(fact="Facts.", answer={"statutes": [], "near_misses": [], "charges": []})
    by_section = {
        "users": project.judgments.first().annotator,
        "jobs": Job.objects.first(),
        "codes": Jurisdiction.objects.first(),
        "jurisdictions": Jurisdiction.objects.first(),
        "provisions": Provision.objects.first(),
        "projects": project,
        "datasets": Dataset.objects.get(),
        "cases": Case.objects.first(),
        "models": NamedModel.objects.get(),
        "search": save_search(analyst.user, "Divorce", "divorce", is_shared=True),
        "predict": query,
        "batches": analyst.user.batches.create(job=Job.objects.first()),
        "comparisons": Comparison.objects.get(),
        "alignments": Run.objects.last(),
        "surveys": Survey.objects.get(),
    }
    Screening.objects.create(project=project, target_recall=0.8)
    by_section["surveys"].assignments.get_or_create(
        coder=annotator.user, jurisdiction=Cell.objects.first().jurisdiction
    )
    set_server("http://127.0.0.1/v1", "never asked")
    assign(project, None, [annotator.user], 1)
    source = by_section["codes"].source_files.create(name="a.pdf", sha256="0")
    default_storage.save(source.stored, ContentFile(b"%PDF-"))
    save_protocol(by_section["surveys"], None, authors=["An author"], valid_through=timezone.localdate())
    run_here(release_order(by_section["surveys"], None, accept_gaps=True), SILENT)
    by_section["releases"] = Release.objects.get()
    table = by_section["correspondences"] = CorrespondenceTable.objects.get()
    by_section["borrowings"] = BorrowingSearch.objects.get()
    others = {
        "provision_pk": sections_in(table.part).first().pk,
        "column_pk": table.columns.first().pk,
        "pair_pk": SharedText.objects.first().pk,
        "number": 1,
        "question_pk": Question.objects.first().pk,
        "jurisdiction_pk": Cell.objects.first().jurisdiction_id,
        "cell_pk": Cell.objects.first().pk,
        "code_pk": by_section["codes"].codes.first().pk,
        "edition_pk": by_section["provisions"].edition_id,
        "preview_pk": Preview.objects.create(params={"uploads": []}, found={}).pk,
        "correction_pk": KeptCorrection.objects.create(
            content=Correction(Action.JOIN).as_json(), made_by=analyst.user, made_at=timezone.now()
        ).pk,
        "source_pk": source.pk,
        "contest_pk": MethodComparison.objects.get().pk,
        "trial_pk": Trial.objects.first().pk,
        "tag_pk": project.tags.first().pk,
        "change_pk": rename_tag(project.tags.last(), "renamed", None).pk,
        "link_pk": add_link(project, annotator.user, Provision.objects.first(), Provision.objects.last())[0].pk,
        "assignment_pk": project.assignments.first().pk,
    }

    def url_of(route):
        thing = by_section.get(route.removeprefix("api/v1/").split("/")[0])
        values = {"pk": thing and thing.pk, **others}
        return "/" + re.sub(r"<(\w+)>", lambda name: str(values[name[1]]), route)

    return url_of


def status(person, method, url):
    with transaction.atomic():
        code = person.generic(method, url).status_code
        transaction.set_rollback(True)
    return code


@pytest.mark.either_stack
def test_each_route_lets_in_exactly_its_roles(url_of, client, annotator, outsider, analyst, admin):
    people = {"annotator": annotator, "outsider": outsider, "analyst": analyst}
    # So most pages are drawn in both languages.
    admin.cookies["lexweave_language"] = "zh-hans"
    for route in set(routes()) - set(OPEN):
        url = url_of(route)
        for method in ("GET", "POST", "PUT", "PATCH", "DELETE"):
            anonymous = client.generic(method, url)
            assert anonymous.status_code == 401 or anonymous.url.startswith("/login/"), (method, route)
            # Whether a route has a method does not depend on who asks.
            if (as_admin := status(admin, method, url)) != 405:
                statuses = {name: status(person, method, url) for name, person in people.items()} | {"admin": as_admin}
                request = f"{method} {route.removeprefix('api/v1/')}"
                allowed = next((roles for pattern, roles in RULES if re.fullmatch(pattern, request)), "no rule")
                assert {name for name, code in statuses.items() if code not in (403, 404)} == allowed, request


def test_every_page_of_an_empty_site_opens(admin):
    for route in routes():
        if "<" not in route and not re.search("v1/surveys/server|sso|schema", route):
            assert admin.get(f"/{route}").status_code in (200, 302, 400, 405), route


def test_health_needs_no_login(client, db):
    assert client.get("/healthz").json()["status"] == "ok"


# Its release is made from a snapshot, which must be a transaction of its own.
@pytest.mark.django_db(transaction=True)
def test_every_page_of_the_sample_opens(url_of, admin):
    for route in set(routes()) - {"api/v1/schema/"}:
        assert admin.get(url_of(route)).status_code < 500, route


@pytest.mark.either_stack
def test_the_openapi_document_is_valid_and_served(admin, cli, tmp_path):
    assert "/api/v1/predictions/" in admin.api("get", "schema/").json()["paths"]
    # Last, as Django's own commands close the connection.
    cli("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yml")


def test_oversized_and_overnested_requests_are_refused(analyst):
    assert analyst.generic("POST", "/api/v1/predictions/", CONTENT_LENGTH=str(2**30)).status_code == 413
    assert analyst.api("post", "predictions/", "[" * 100_000).status_code == 400


@pytest.mark.parametrize(
    "fields",
    [r'"dataset": "\u0000"', r'"settings": {"\u0000": 1}', r'"settings": {"a": "\ud800"}', '"settings": {"a": 1e999}'],
)
def test_what_a_database_cannot_store_is_refused(admin, dataset, fields):
    assert admin.api("post", "models/", f'{{"dataset": "cases", "name": "m", {fields}}}').status_code == 400
    assert admin.api("post", "models/", {"dataset": "cases", "name": r"\u0000"}).status_code == 202
    assert admin.get("/search/?q=a%00").status_code == 400
