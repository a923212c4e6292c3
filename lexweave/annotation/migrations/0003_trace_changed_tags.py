"""Say of the stored changes what kind each was, and of their tags what they were called and merged into."""

from typing import Any

from django.db import migrations

KINDS = {"Renamed": "rename", "Merged": "merge", "Split": "split", "Moved": "split", "Deleted": "delete"}


def trace(apps: Any, schema_editor: Any) -> None:
    tags = apps.get_model("annotation", "Tag").objects
    for change in apps.get_model("annotation", "TagChange").objects.order_by("pk").iterator():
        change.kind = KINDS.get(change.summary.partition(" ")[0], "")
        change.save(update_fields=["kind"])
        if change.undone_at:
            continue
        involved = list(tags.filter(pk__in=list(change.tags)))
        if change.kind == "rename":
            for tag in involved:
                tag.former_keys.append(change.tags[str(tag.pk)]["key"])
                tag.save(update_fields=["former_keys"])
        elif change.kind == "merge":
            # PostgreSQL does not keep the order of a JSON object's keys, but the summary ends with the target's name.
            targets = [
                tag for tag in involved if change.summary.endswith(f" into “{change.tags[str(tag.pk)]['name']}”")
            ]
            # An annotator's own tag may have been merged into its namesake in the codebook.
            for target in sorted(targets, key=lambda tag: tag.owner_id is not None)[:1]:
                tags.filter(pk__in=list(change.tags), retired=True).exclude(pk=target.pk).update(merged_into=target)


class Migration(migrations.Migration):
    dependencies = [("annotation", "0002_tags_by_id")]

    operations = [migrations.RunPython(trace, migrations.RunPython.noop)]
