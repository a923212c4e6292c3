import json
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from zipfile import ZipFile

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.db.models import F
from django.test import Client

from lexweave.accounts import users
from lexweave.accounts.models import Receipt, User
from lexweave.accounts.repeats import receipts, running
from lexweave.jobs.models import Job
from lexweave.platform.backup.writing import back_up
from lexweave.platform.models import AuditEntry
from tests.conftest import Person

NEW_USER = {"name": "bo", "role": "analyst", "once": "key of the form"}


def shown(response, name="password"):
    return re.search(rf'id="{name}">(\w+)<', response.text)[1]


def told(response):
    return [str(message) for message in response.context["messages"]]


def pass_time(**delta):
    Receipt.objects.update(created_at=F("created_at") - timedelta(**delta))


def keyed(person, method, path, data=None, key="k1", **headers):
    headers = {"Authorization": f"Token {person.token}", "Idempotency-Key": key, **headers}
    return getattr(Client(), method)(f"/api/v1/{path}", data, content_type="application/json", headers=headers)


def test_every_form_that_posts_has_its_key():
    forms = [
        (template.name, form)
        for template in (settings.PACKAGE / "templates").rglob("*.html")
        for form in re.findall(r"<form\b.*?</form>", template.read_text(), re.DOTALL)
        if re.search(r"""method=["']?post|hx-post""", form, re.IGNORECASE)
    ]
    assert len(forms) > 40
    assert [name for name, form in forms if "{% form_tokens %}" not in form] == []


def test_a_repeated_form_shows_the_one_valid_password_and_is_logged_once(admin):
    first, second = admin.post("/users/", NEW_USER), admin.post("/users/", NEW_USER)
    assert (second.status_code, second.text) == (201, first.text)
    assert "no-store" in second["Cache-Control"]
    assert User.objects.named("bo").check_password(shown(second))
    assert AuditEntry.objects.get().details == "name=bo; role=analyst"


def test_the_database_holds_neither_credentials_nor_the_key(admin):
    response = admin.post("/users/", NEW_USER)
    stored = str([*Receipt.objects.values(), *AuditEntry.objects.values()])
    assert not any(secret in stored for secret in (shown(response), shown(response, "token"), NEW_USER["once"]))
    with pytest.raises(receipts.AnswerGone):
        receipts.answer_of(Receipt.objects.get(), "another key")


@pytest.mark.django_db(transaction=True)
def test_a_backup_leaves_receipts_out(tmp_path):
    Person("ada", "admin").post("/users/", NEW_USER)
    back_up(tmp_path / "backup.zip")
    assert Receipt.objects.exists()
    assert [name for name in ZipFile(tmp_path / "backup.zip").namelist() if "receipt" in name] == []


def change_password(user):
    user.set_password("chosen by its owner")
    user.save()


@pytest.mark.parametrize("then", [lambda user: pass_time(minutes=11), users.reset_credentials, change_password])
def test_old_or_replaced_credentials_are_neither_shown_nor_made_again(admin, analyst, then):
    url, form = f"/users/{analyst.user.pk}/reset/", {"once": "key"}
    password = shown(admin.post(url, form))
    then(User.objects.named("ana"))
    stamp = User.objects.named("ana").credentials_stamp()
    again = admin.post(url, form)
    assert (again.status_code, password in again.text, "no longer shown" in again.text) == (409, False, True)
    assert User.objects.named("ana").credentials_stamp() == stamp


@pytest.mark.parametrize("first_arrived", [True, False])
def test_a_double_click_shows_the_message_once(admin, analyst, first_arrived):
    url, form = f"/users/{analyst.user.pk}/", {"role": "annotator", "is_active": "true", "once": "key"}
    admin.post(url, form)
    if not first_arrived:
        del admin.cookies["messages"]
    assert told(admin.post(url, form, follow=True)) == ["ana is now an active annotator."]


def test_a_form_that_is_sent_again_later_says_so_and_an_edited_one_is_new(admin, analyst):
    url, form = f"/users/{analyst.user.pk}/", {"role": "annotator", "is_active": "true", "once": "key"}
    admin.post(url, form, follow=True)
    admin.post(url, form | {"role": "admin"}, follow=True)
    pass_time(seconds=30)
    (message,) = told(admin.post(url, form, follow=True))
    assert "had been sent already" in message
    assert User.objects.named("ana").role == "admin"


def test_a_form_with_errors_may_be_tried_anew(admin, analyst):
    form = NEW_USER | {"name": "ana"}
    assert "exists already" in admin.post("/users/", form).text
    analyst.user.delete()
    assert admin.post("/users/", form).status_code == 201


def test_a_receipt_is_for_its_user_and_their_present_role(admin):
    other = Person("abe", "admin")
    admin.post("/users/", NEW_USER)
    assert "exists already" in other.post("/users/", NEW_USER).text
    users.change_user(admin.user, "analyst")
    assert admin.post("/users/", NEW_USER).status_code == 403


def test_an_upload_is_known_by_its_content(admin):
    def upload(content):
        return admin.post("/datasets/import/", {"file": SimpleUploadedFile("a.jsonl", content), **fields}).url

    fields = {"dataset": "cases", "once": "key"}
    assert upload(b"{}") == upload(b"{}") != upload(b"[]")
    assert Job.objects.count() == 2


def test_the_api_repeats_its_answer_and_refuses_a_key_with_other_content(admin):
    body = {"name": "bo", "role": "analyst"}
    first, second = keyed(admin, "post", "users/", body), keyed(admin, "post", "users/", body, key='"k1"')
    assert (second.status_code, second.json(), second["Idempotent-Replayed"]) == (201, first.json(), "true")
    assert keyed(admin, "post", "users/", body | {"name": "cy"}).status_code == 422
    assert keyed(admin, "post", "users/", body, key="k2").status_code == 409
    assert keyed(admin, "post", "users/", body, key="k" * 256).status_code == 400
    assert (Receipt.objects.count(), AuditEntry.objects.count()) == (1, 1)
    pass_time(minutes=11)
    assert keyed(admin, "post", "users/", body).status_code == 410


def test_a_late_repeat_does_not_undo_what_came_after(admin, analyst):
    path = f"users/{analyst.user.pk}/"
    keyed(admin, "patch", path, {"role": "admin"})
    keyed(admin, "patch", path, {"role": "annotator"}, key="k2")
    pass_time(days=20)
    assert keyed(admin, "patch", path, {"role": "admin"}).json()["role"] == "admin"
    assert User.objects.named("ana").role == "annotator"


def test_a_request_without_a_key_leaves_no_receipt(admin):
    assert admin.api("post", "users/", {"name": "bo", "role": "analyst"}).status_code == 201
    assert keyed(admin, "get", "users/").status_code == 200
    assert not Receipt.objects.exists()


def test_a_receipt_holds_no_facts(admin, dataset):
    path, case = f"datasets/{dataset.pk}/cases/", {"fact": "The client took a bicycle.", "statutes": ["Code:1"]}
    first, second = keyed(admin, "post", path, case), keyed(admin, "post", path, case)
    assert (second.json()["pk"], "bicycle" in second.text) == (first.json()["pk"], False)


def test_old_receipts_are_pruned(admin, analyst, monkeypatch):
    monkeypatch.setattr(receipts, "PRUNE_EVERY", 1)
    for key in ("a", "b", "c"):
        pass_time(days=20)
        keyed(admin, "patch", f"users/{analyst.user.pk}/", {"role": "admin"}, key=key)
    assert Receipt.objects.count() == 2


def test_a_refusal_says_whether_logging_in_again_would_help(admin, analyst):
    def refusal(response):
        return response.status_code, response.json().get("login")

    assert refusal(Client().get("/api/v1/users/")) == (401, True)
    assert refusal(analyst.get("/api/v1/users/")) == (403, None)
    assert refusal(analyst.get("/api/v1/users/", headers={"X-Lexweave-User": str(admin.user.pk)})) == (403, True)
    assert admin.get("/api/v1/users/", headers={"X-Lexweave-User": str(admin.user.pk)}).status_code == 200
    without_csrf_token = Client(enforce_csrf_checks=True)
    without_csrf_token.force_login(admin.user)
    assert refusal(without_csrf_token.delete("/api/v1/me/token/")) == (403, True)


def in_thread(pool, call):
    def run():
        try:
            return call()
        finally:
            connection.close()

    return pool.submit(run)


@pytest.mark.django_db(transaction=True)
def test_a_repeat_waits_for_the_first_and_is_told_if_that_takes_long(monkeypatch):
    admin, body = Person("ada", "admin"), {"name": "bo", "role": "analyst"}
    started, is_waiting, may_end = threading.Event(), threading.Event(), threading.Event()
    add_user = users.add_user

    def add_slowly(**fields):
        started.set()
        assert may_end.wait(60)
        return add_user(**fields)

    monkeypatch.setattr(users, "add_user", add_slowly)
    with ThreadPoolExecutor() as pool:
        first = in_thread(pool, lambda: keyed(admin, "post", "users/", body))
        assert started.wait(60)
        with monkeypatch.context() as impatient:
            impatient.setattr(running, "WAIT_SECONDS", 0)
            refused = keyed(admin, "post", "users/", body)
        monkeypatch.setattr(running, "sleep", lambda _: is_waiting.set() or first.result())
        second = in_thread(pool, lambda: keyed(admin, "post", "users/", body))
        assert is_waiting.wait(60)
        may_end.set()
    assert (refused.status_code, refused["Retry-After"]) == (409, "5")
    assert (second.result().status_code, second.result().json()) == (201, first.result().json())


HOLDER = """
import json, sys, django
from django.conf import settings
from pathlib import Path
settings.configure(HOME=Path(sys.argv[1]), DATABASES={"default": json.loads(sys.argv[2])})
django.setup()
from lexweave.accounts.repeats.running import one_at_a_time
with one_at_a_time("abc"):
    print("held", flush=True)
    sys.stdin.read()
"""


def test_a_process_that_dies_lets_the_repeat_run(db, monkeypatch):
    database = json.dumps(connection.settings_dict, default=str)
    command = [sys.executable, "-c", HOLDER, settings.HOME, database]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as holder:
        assert holder.stdout.readline() == "held\n"
        with monkeypatch.context() as impatient:
            impatient.setattr(running, "WAIT_SECONDS", 0)
            with pytest.raises(running.StillRunning), running.one_at_a_time("abc"):
                pass
        holder.kill()
    with running.one_at_a_time("abc"):
        pass
    assert list(settings.HOME.glob("requests/*")) == []
