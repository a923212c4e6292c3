from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("surveys", "0014_workbook_layout")]

    operations = [
        migrations.RemoveConstraint(model_name="draft", name="one_draft_per_reviewer"),
        migrations.AddField(model_name="draft", name="as_coder", field=models.BooleanField(default=False)),
        migrations.AddField(
            model_name="draft", name="period", field=models.CharField(blank=True, default="", max_length=10)
        ),
        migrations.AddConstraint(
            model_name="draft",
            constraint=models.UniqueConstraint(fields=("cell", "user", "as_coder"), name="one_draft_per_desk"),
        ),
    ]
