from typing import Any

from django.db import migrations


def shut_out(apps: Any, schema_editor: Any) -> None:
    """Their logins and tokens must not come back when they are reactivated."""
    apps.get_model("accounts", "User").objects.filter(is_active=False).update(deactivations=1)
    apps.get_model("accounts", "Token").objects.filter(user__is_active=False).delete()


class Migration(migrations.Migration):
    dependencies = [("accounts", "0004_deactivations")]

    operations = [migrations.RunPython(shut_out, migrations.RunPython.noop)]
