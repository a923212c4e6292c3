from typing import Any

from django.db import migrations
from django.db.models import F
from django.utils import timezone


def name_last_steps(apps: Any, _: Any) -> None:
    apps.get_model("surveys", "Cell").objects.exclude(latest=None).update(last_step=F("latest"))


def date_amendments(apps: Any, _: Any) -> None:
    """An amendment used to reopen a cell for all time. Now it opens a period, to which the later steps belong."""
    cells = apps.get_model("surveys", "Cell").objects
    editions = apps.get_model("statutes", "Edition").objects
    for cell in cells.filter(decisions__cause="amendment").distinct():
        opened: dict[str, Any] = {}
        before = None
        for step in cell.decisions.order_by("pk"):
            if step.cause == "amendment":
                imported = editions.filter(code__jurisdiction=cell.jurisdiction_id, imported_at__lte=step.made_at)
                if before:
                    imported = imported.filter(imported_at__gt=before.made_at)
                    cited = (before.original or before).supports.values("provision__code")
                    imported = imported.filter(code__in=cited) if cited.exists() else imported
                edition = imported.order_by("pk").last()
                is_known = edition and edition.dating in ("day", "year")
                # Where the edition has no date, the day of the import only keeps the periods in order.
                day = edition.starts if is_known else timezone.localdate(step.made_at)
                if not opened or day > opened["effective"]:
                    opened = {"effective": day, "effective_dating": edition.dating if is_known else "import"}
                    cell.decisions.filter(pk=step.pk).update(edition=edition)
            if opened:
                cell.decisions.filter(pk=step.pk).update(**opened)
            before = step
        cells.filter(pk=cell.pk).update(**opened)


class Migration(migrations.Migration):
    dependencies = [("surveys", "0009_periods")]

    operations = [
        migrations.RunPython(name_last_steps, migrations.RunPython.noop),
        migrations.RunPython(date_amendments, migrations.RunPython.noop),
    ]
