from datetime import UTC, datetime, time
from itertools import permutations
from typing import Any

from django.db import migrations
from django.db.models import Exists, OuterRef


def date_runs(apps: Any, _: Any) -> None:
    runs = apps.get_model("alignment", "Run").objects
    for pk, started_at, created_at in list(runs.values_list("pk", "job__started_at", "created_at")):
        # A job that ran again after storing its run was started later than that.
        runs.filter(pk=pk).update(law_as_of=min(started_at or created_at, created_at))


def date_counterparts(apps: Any, _: Any) -> None:
    """By the last job that searched each pair, or else by the day of the search."""
    jobs = apps.get_model("jobs", "Job").objects.filter(kind="counterparts", status="done").order_by("finished_at")
    started = {
        pair: started_at
        for among, started_at in jobs.values_list("params__jurisdictions", "started_at")
        for pair in permutations(among, 2)
    }
    stored = apps.get_model("alignment", "Counterparts").objects.order_by("-searched_on")
    days = {
        (jurisdiction, other): day
        for jurisdiction, other, day in stored.values_list("provision__jurisdiction", "other", "searched_on").distinct()
    }
    for (jurisdiction, other), day in days.items():
        apps.get_model("alignment", "CounterpartSearch").objects.create(
            jurisdiction_id=jurisdiction,
            other_id=other,
            law_as_of=started.get((jurisdiction, other)) or datetime.combine(day, time.min, UTC),
            is_whole=True,
        )


def forget_outdated_suggestions(apps: Any, _: Any) -> None:
    """Those for a provision that runs have read before it was rewritten or repealed, and never since."""
    readings = apps.get_model("alignment", "Run").units.through.objects.filter(provision=OuterRef("provision"))
    amendments = apps.get_model("statutes", "Amendment").objects.filter(
        Exists(readings),
        ~Exists(readings.filter(run__law_as_of__gte=OuterRef("edition__imported_at"))),
        change__in=["changed", "repealed"],
    )
    apps.get_model("annotation", "Suggestion").objects.filter(provision__in=amendments.values("provision")).delete()


class Migration(migrations.Migration):
    dependencies = [("alignment", "0003_law_as_of"), ("annotation", "0001_initial")]

    operations = [
        migrations.RunPython(date_runs, migrations.RunPython.noop),
        migrations.RunPython(date_counterparts, migrations.RunPython.noop),
        migrations.RunPython(forget_outdated_suggestions, migrations.RunPython.noop),
    ]
