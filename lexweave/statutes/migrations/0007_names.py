"""Names and places for jurisdictions, and citation forms and other names for codes."""

from collections import defaultdict
from typing import Any

from django.db import migrations, models

from lexweave.formats.places import keys_with_shared_names, namings_of
from lexweave.formats.references import Target, references

BATCH = 500
MADE_BY = ("provision", "wording", "code")


def fill_in_names(apps: Any, schema_editor: Any) -> None:
    jurisdictions = apps.get_model("statutes", "Jurisdiction")._base_manager
    namings = namings_of(list(jurisdictions.values_list("key", flat=True)))
    shared = keys_with_shared_names({key: naming.name for key, naming in namings.items()})
    for key, (name, place) in namings.items():
        jurisdictions.filter(key=key).update(name=name, place=place, is_name_shared=key in shared)


def read_references_again(apps: Any, schema_editor: Any) -> None:
    """References were stored without names such as "Idaho Code", as if they meant the citing code."""
    citations = apps.get_model("statutes", "Citation")
    provisions, wordings = (apps.get_model("statutes", name).objects for name in ("Provision", "EarlierWording"))
    citing = sorted(set(citations.objects.filter(law="").values_list("provision", flat=True)))
    for start in range(0, len(citing), BATCH):
        batch = citing[start : start + BATCH]
        stored: dict[tuple[int, int | None, int], dict[Target, int]] = defaultdict(dict)
        rows = citations.objects.filter(provision__in=batch)
        for pk, provision, wording, code, *target in rows.values_list("pk", *MADE_BY, *Target._fields):
            stored[provision, wording, code][Target(*target)] = pk
        latest = dict(provisions.filter(pk__in=batch).values_list("pk", "text"))
        earlier = dict(wordings.filter(provision__in=batch).values_list("pk", "text"))
        stale, fresh = [], []
        for (provision, wording, code), known in stored.items():
            targets = {found.target for found in references(earlier[wording] if wording else latest[provision])}
            if any(target.law for target in targets):
                made_by = {"provision_id": provision, "wording_id": wording, "code_id": code}
                stale += [pk for target, pk in known.items() if target not in targets]
                fresh += [citations(**made_by, **target._asdict()) for target in targets - known.keys()]
        for first in range(0, len(stale), BATCH):
            citations.objects.filter(pk__in=stale[first : first + BATCH]).delete()
        citations.objects.bulk_create(fresh, batch_size=BATCH)


class Migration(migrations.Migration):
    dependencies = [("statutes", "0006_date_earlier_editions")]

    operations = [
        migrations.AddField("jurisdiction", "name", models.CharField(blank=True, max_length=200)),
        migrations.AddField("jurisdiction", "place", models.CharField(blank=True, max_length=6)),
        migrations.AddField("jurisdiction", "is_named_by_admin", models.BooleanField(default=False)),
        migrations.AddField("jurisdiction", "is_name_shared", models.BooleanField(default=False)),
        migrations.AddField("code", "citation_form", models.CharField(blank=True, max_length=200)),
        migrations.AddField("code", "other_names", models.JSONField(blank=True, default=list)),
        migrations.RunPython(fill_in_names, migrations.RunPython.noop),
        migrations.RunPython(read_references_again, migrations.RunPython.noop),
    ]
