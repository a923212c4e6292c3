from django.apps.registry import Apps
from django.db import migrations, models


def hide_what_was_staged(apps: Apps, schema_editor: object) -> None:
    apps.get_model("statutes", "Jurisdiction")._base_manager.filter(key__startswith=" staged ").update(is_hidden=True)


class Migration(migrations.Migration):
    dependencies = [("statutes", "0010_jurisdiction_alias")]

    operations = [
        migrations.AddField("jurisdiction", "is_hidden", models.BooleanField(default=False)),
        migrations.RunPython(hide_what_was_staged, migrations.RunPython.noop),
    ]
