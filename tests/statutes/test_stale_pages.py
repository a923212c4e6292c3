"""A page of the library that was opened before someone else's change."""

import pytest

from lexweave.jobs import launching
from lexweave.jobs.models import Job
from lexweave.jobs.running import run_job
from lexweave.statutes.importing import import_code
from lexweave.statutes.models import Jurisdiction, Preview, Provision
from tests.samples import LAW, node, provision, source, upload

NEW_SECTION = [node("x", "c1", "First.")]
OTHER_SECTION = [node("y", "c1", "Second.")]


def previewed(admin, rows):
    admin.post("/codes/import/", {"file": upload(rows)})
    return Preview.objects.latest("pk").get_absolute_url()


def is_stored(key):
    return Provision.objects.filter(key=key).exists()


def test_a_heading_does_not_replace_one_that_its_author_never_saw(law, annotator, analyst):
    import_code([source(NEW_SECTION)])
    url = provision("x").get_absolute_url()
    seen = annotator.get(url).context["heading_form"]["seen"].value()
    assert analyst.post(f"{url}heading/", {"heading": "Theirs", "seen": seen}).status_code == 302
    refused = annotator.post(f"{url}heading/", {"heading": "Mine", "seen": seen})
    assert "It now has Heading: Theirs." in refused.text
    assert 'value="Mine"' in refused.text
    assert annotator.api("put", f"{url[1:]}heading/", {"heading": "Mine", "revision": seen}).status_code == 409
    annotator.post(f"{url}heading/", {"heading": "Mine", "seen": refused.context["heading_form"]["seen"].value()})
    assert [str(correction) for correction in provision("x").heading_corrections.all()] == ["Mine", "Theirs"]


def test_a_jurisdiction_is_not_deleted_with_law_that_was_imported_since(law, admin):
    north = Jurisdiction.objects.get(key="north")
    assert f'name="seen" value="{north.revision}"' in admin.get(north.get_absolute_url()).text
    import_code([source(NEW_SECTION)])
    assert admin.post(f"/codes/{north.pk}/delete/", {"seen": north.revision}).status_code == 409
    assert admin.api("delete", f"jurisdictions/{north.pk}/?revision={north.revision}").status_code == 409
    assert is_stored("x")
    assert admin.post(f"/codes/{north.pk}/delete/", {"seen": north.revision + 1}).status_code == 302
    assert not is_stored("x")


@pytest.mark.parametrize("step", ["", "delete/"])
def test_a_second_tab_on_an_imported_preview_is_led_to_its_job(admin, worker, step):
    url = previewed(admin, LAW)
    job_url = admin.post(url).url
    for page in (admin.post(url + step), admin.get(url)):
        assert "was started already" in page.text
        assert f'href="{job_url}"' in page.text
    assert Job.objects.filter(kind="import-code").count() == 1


def test_a_second_tab_on_a_discarded_preview_is_told_so(admin, worker):
    url = previewed(admin, LAW)
    admin.post(f"{url}delete/")
    assert "was discarded" in admin.post(url).text
    assert "was discarded" in admin.api("post", url.replace("/codes/import", "imports/codes")).json()["detail"]


@pytest.mark.parametrize("was_loaded", [True, False])
def test_an_outdated_preview_is_read_again_before_it_is_imported(admin, worker, was_loaded):
    if was_loaded:
        import_code([source(LAW)])
    url = previewed(admin, LAW + NEW_SECTION)
    import_code([source(LAW + OTHER_SECTION)])
    assert "Read the files again" in admin.post(url).text
    assert not is_stored("x")
    admin.post(url, {"preview": "true"})
    assert "were read again" in admin.get(url).text
    assert Preview.objects.get().found["added"] == 1
    admin.post(Preview.objects.get().get_absolute_url())
    assert is_stored("x")


def test_a_program_is_held_to_its_preview_only_if_it_asks(law, admin, worker):
    path = previewed(admin, NEW_SECTION).replace("/codes/import", "imports/codes")
    import_code([source(OTHER_SECTION)])
    assert admin.api("get", path).json()["outdated"] == ["north"]
    assert admin.api("post", path, {"as_previewed": True}).status_code == 409
    assert admin.api("post", path).status_code == 202
    assert is_stored("x")


def test_an_import_that_was_overtaken_in_its_queue_stores_nothing(law, admin, worker, monkeypatch):
    url = previewed(admin, NEW_SECTION)
    monkeypatch.setattr(launching, "send", lambda job: None)
    admin.post(url)
    import_code([source(OTHER_SECTION)])
    run_job(Job.objects.get(kind="import-code").pk, "test")
    assert "north changed after these files were read" in Job.objects.get(kind="import-code").error
    assert not is_stored("x")


def test_an_import_that_finds_its_work_stored_succeeds(law, admin, worker, monkeypatch):
    url = previewed(admin, NEW_SECTION)
    monkeypatch.setattr(launching, "send", lambda job: None)
    admin.post(url)
    import_code([source(NEW_SECTION)])
    run_job(Job.objects.get(kind="import-code").pk, "test")
    assert Job.objects.get(kind="import-code").status == "done"
