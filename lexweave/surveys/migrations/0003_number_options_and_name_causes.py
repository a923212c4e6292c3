from django.apps.registry import Apps
from django.db import migrations


def fill(apps: Apps, schema_editor: object) -> None:
    for question in apps.get_model("surveys", "Question").objects.all():
        question.last_option_id = len(question.options)
        question.option_ids = list(range(1, len(question.options) + 1))
        question.save(update_fields=["option_ids", "last_option_id"])
    # Only an edited question and an amendment reopened a cell in nobody's name.
    by_nobody = apps.get_model("surveys", "Decision").objects.filter(action="reopened", made_by=None)
    by_nobody.update(cause="amendment")
    by_nobody.filter(note="The question was changed.").update(cause="edit")


class Migration(migrations.Migration):
    dependencies = [("surveys", "0002_drafts_option_ids_and_choosers")]
    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
