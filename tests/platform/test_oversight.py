"""The home page's next steps, the status page, the audit log and the server's log."""

import logging
from unittest.mock import Mock

import pytest
from django.db import OperationalError
from django.test import Client
from django.utils import timezone

from lexweave.accounts.models import User
from lexweave.annotation.importing import import_tags
from lexweave.annotation.judging.judgments import save_judgment
from lexweave.jobs.files import Folder, stored_file
from lexweave.jobs.launching import JobSpec, launch
from lexweave.jobs.models import Job
from lexweave.platform import views
from lexweave.platform.logs import Discreet
from lexweave.platform.models import AuditEntry, Sample
from lexweave.platform.next_steps import next_steps
from lexweave.statutes.importing import import_code, running
from tests.samples import LAW, jsonl, node, provision, source, tagged


def actions(person):
    return [step.action for step in next_steps(person.user)]


def test_an_admin_of_an_empty_site_is_led_to_load_it(admin):
    assert actions(admin) == ["Load the law", "Add your team", "Load decided cases"]
    assert "Load the law" in admin.get("/").text


def test_a_failed_job_leads_until_one_of_its_kind_succeeds(admin):
    Job.objects.create(kind="train", status="failed", finished_at=timezone.now())
    assert actions(admin)[0] == "See why a job failed"
    Job.objects.create(kind="train", status="done")
    assert "See why a job failed" not in actions(admin)


def test_each_role_is_led_to_its_own_work(project, annotator, outsider, analyst, admin):
    assert (actions(annotator), actions(outsider), actions(analyst)) == (["Start tagging"], [], ["Start a survey"])
    save_judgment(project, annotator.user, provision("s1"), ["a"])
    assert actions(annotator) == ["Go on tagging"]
    assert annotator.get(next_steps(annotator.user)[0].url).status_code == 200
    assert "Adjudicate" not in actions(admin)
    import_tags(source([tagged("s1", "b")]), "family", "kim")
    assert "Adjudicate" in actions(admin)
    save_judgment(project, None, provision("s1"), ["a"])
    assert "Adjudicate" not in actions(admin)


def test_the_status_counts_waiting_jobs_and_stored_files(admin, cli):
    launch(JobSpec("any", "Waiting", {}), None)
    with stored_file(Folder.MODELS, b"12345"):
        status = admin.api("get", "status/").json()
    assert [(queue["name"], queue["waiting"]) for queue in status["queues"] if queue["waiting"]] == [("work", 1)]
    assert status["folders"][0] == {"name": "models", "files": 1, "bytes": 5}
    assert status["broker_answers"]
    assert cli("show", "status")[0]["folders"] == status["folders"]
    assert "No worker is alive" in admin.get("/status/").text


def test_admins_changes_are_logged_whichever_way_they_come(project, admin, analyst, cli):
    admin.post("/users/", {"name": "kim", "role": "analyst"})
    admin.api("delete", f"projects/{project.pk}/")
    cli("user", "change", "kim", "--inactive")
    admin.api("put", "surveys/server/", {"url": "http://127.0.0.1/v1", "model": "m", "key": "hunter2"})
    assert [(row["user"], row["action"], row["subject"], row["details"]) for row in cli("show", "audit")] == [
        ("ada", "PUT /api/v1/surveys/server/", "", "url=http://127.0.0.1/v1; model=m"),
        ("", "lexweave user change kim --inactive", "", ""),
        ("ada", f"DELETE /api/v1/projects/{project.pk}/", "family", ""),
        ("ada", "POST /users/", "", "name=kim; role=analyst"),
    ]
    assert len(admin.get("/audit/?q=KIM+ada").context["page"]) == 1


def test_the_filter_finds_the_words_that_the_log_shows(admin, cli):
    def found(words):
        return [entry.in_words for entry in admin.get("/audit/", {"q": words}).context["page"]]

    admin.post("/users/", {"name": "Éva", "role": "analyst"})
    url = f"/users/{User.objects.named('éva').pk}/"
    for role, is_active in [("analyst", "false"), ("annotator", "false"), ("annotator", "true"), ("analyst", "true")]:
        admin.post(url, {"role": role, "is_active": is_active})
    admin.api("patch", url[1:], {"is_active": False})
    cli("user", "change", "Éva", "--inactive")
    assert found("add éVA") == ["users: add"]
    assert found("deactivate") == ["users: deactivate"] * 3
    assert found("reactivate") == ["users: reactivate"]
    assert found("ada change") == ["users: change"] * 2


@pytest.mark.parametrize(
    ("action", "details", "words"),
    [
        ("POST /codes/import/", "file=a.xml", "codes: preview"),
        ("POST /api/v1/imports/codes/", "code=A; preview=True; file=a.xml", "codes: preview"),
        ("POST /api/v1/imports/codes/", "preview=false; file=a.xml", "codes: import"),
        ("POST /codes/import/3/", "", "codes: import"),
        ("POST /codes/import/3/", "preview=true", "codes: preview"),
        ("POST /codes/import/3/delete/", "", "codes: discard preview"),
        ("POST /projects/new/", "name=a", "projects: add"),
        ("POST /api/v1/projects/1/tags/", "name=a", "projects: tags: add"),
        ("POST /projects/import/tags/", "", "projects: import: tags"),
        ("POST /users/4/reset/", "", "users: reset"),
    ],
)
def test_an_entry_says_what_was_done(action, details, words):
    assert AuditEntry(user="ada", action=action, details=details).in_words == words


def test_a_stale_home_page_does_not_remove_law_that_was_imported_into_the_sample(law, admin):
    Sample.objects.create(made={"jurisdictions": [provision("s1").jurisdiction_id]})
    seen = admin.get("/").context["sample"]
    import_code([source([node("x", "c1", "Real law.")])])
    assert "has changed the sample" in admin.post("/sample/remove/", {"seen": seen}).text
    Sample.objects.update(removed=True)
    assert "removed already" in admin.post("/sample/remove/", {"seen": seen}).text


def test_an_admins_changes_to_a_codebook_are_logged_and_an_annotators_are_not(project, admin, annotator):
    save_judgment(project, annotator.user, provision("s1"), ["old"])
    admin.api("patch", f"projects/{project.pk}/tags/{project.tags.get().pk}/", {"name": "new"})
    assert annotator.api("put", f"projects/{project.pk}/judgments/{provision('s2').pk}/", {"tags": ["x"]}).json()
    (entry,) = admin.get("/audit/").context["page"]
    assert (entry.in_words, entry.subject, entry.details) == ("projects: tags: change", "family, old", "name=new")


def test_an_import_that_is_interrupted_after_it_was_stored_is_logged(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(running, "index_pending", Mock(side_effect=KeyboardInterrupt))
    (tmp_path / "law.jsonl").write_bytes(jsonl(LAW))
    assert "Interrupted" in cli("import", "code", tmp_path / "law.jsonl", fails=True)
    assert len(cli("show", "jurisdictions")) == 2
    assert [row["details"] for row in cli("show", "audit")] == ["did not finish"]


def test_what_changed_nothing_is_not_logged(admin, analyst, cli):
    admin.post("/users/", {"name": "ana", "role": "analyst"})
    analyst.post("/users/", {"name": "kim", "role": "admin"})
    admin.post("/predict/", {"fact": "Confidential."})
    cli("user", "list")
    cli("user", "reset", "nobody", fails=True)
    assert admin.api("get", "audit/").json()["count"] == 0


@pytest.mark.parametrize(("error", "status"), [(ValueError, 500), (OperationalError, 503)])
def test_a_crash_is_logged_without_the_input_that_it_quotes(admin, monkeypatch, caplog, error, status):
    def crash(user):
        raise error("quoted"[::-1])

    monkeypatch.setattr(views, "next_steps", crash)
    browser = Client(raise_request_exception=False)
    browser.force_login(admin.user)
    caplog.handler.setFormatter(Discreet())
    with caplog.at_level(logging.ERROR):
        assert browser.get("/").status_code == status
    assert error.__name__ in caplog.text
    assert ("quoted"[::-1] in caplog.text) == (error is OperationalError)
