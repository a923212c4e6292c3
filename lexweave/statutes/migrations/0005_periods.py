import datetime
from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def keep_counters(_: Any, editor: Any) -> None:
    """SQLite alters a table by copying it, and the copy would give out the numbers of deleted rows again.

    The search index would then find a new entry under the words of a deleted one.
    """
    if editor.connection.vendor == "sqlite":
        editor.execute("CREATE TEMPORARY TABLE counters AS SELECT name, seq FROM sqlite_sequence")


def restore_counters(_: Any, editor: Any) -> None:
    if editor.connection.vendor == "sqlite":
        editor.execute("DELETE FROM sqlite_sequence WHERE name IN (SELECT name FROM counters)")
        editor.execute("INSERT INTO sqlite_sequence SELECT name, seq FROM counters")
        editor.execute("DROP TABLE counters")


class Migration(migrations.Migration):
    dependencies = [
        ("statutes", "0004_number_in_code"),
    ]

    operations = [
        migrations.RunPython(keep_counters),
        migrations.AddField(
            model_name="citation",
            name="wording",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="statutes.earlierwording"
            ),
        ),
        migrations.AddField(
            model_name="edition",
            name="dating",
            field=models.CharField(
                choices=[("day", "Day"), ("year", "Year"), ("import", "Import"), ("unknown", "Unknown")],
                default="unknown",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="edition",
            name="restates",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="copies", to="statutes.edition"
            ),
        ),
        migrations.AddField(
            model_name="edition",
            name="starts",
            field=models.DateField(default=datetime.date(1, 1, 1)),
        ),
        migrations.AddField(
            model_name="indexentry",
            name="past_of",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="statutes.provision"
            ),
        ),
        migrations.AddField(
            model_name="indexentry",
            name="wording",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="statutes.earlierwording"
            ),
        ),
        migrations.AddField(
            model_name="provision",
            name="below",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AlterField(
            model_name="indexentry",
            name="provision",
            field=models.OneToOneField(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="entry", to="statutes.provision"
            ),
        ),
        migrations.AlterField(
            model_name="provision",
            name="last",
            field=models.PositiveBigIntegerField(),
        ),
        migrations.AlterField(
            model_name="provision",
            name="position",
            field=models.PositiveBigIntegerField(),
        ),
        migrations.CreateModel(
            name="HistoryNote",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.TextField()),
                (
                    "edition",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="statutes.edition"
                    ),
                ),
                (
                    "provision",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="history_notes",
                        to="statutes.provision",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Statement",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "replacing",
                    models.CharField(
                        choices=[("nothing", "Nothing"), ("parts", "Parts"), ("codes", "Codes")], max_length=10
                    ),
                ),
                ("rows", models.JSONField()),
                (
                    "code",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="statutes.code"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="edition",
            name="statement",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="editions", to="statutes.statement"
            ),
        ),
        migrations.CreateModel(
            name="Period",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "change",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("added", "Added"),
                            ("changed", "Changed"),
                            ("renumbered", "Renumbered"),
                            ("repealed", "Repealed"),
                        ],
                        max_length=10,
                    ),
                ),
                ("ends_in_repeal", models.BooleanField(default=False)),
                ("key", models.CharField(max_length=500)),
                ("parent_pk", models.BigIntegerField(null=True)),
                ("rank", models.BigIntegerField()),
                (
                    "begun_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="begun", to="statutes.edition"
                    ),
                ),
                (
                    "ended_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="ended",
                        to="statutes.edition",
                    ),
                ),
                (
                    "provision",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="periods", to="statutes.provision"
                    ),
                ),
                (
                    "wording",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="statutes.earlierwording",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("change", ""), _negated=True),
                        fields=["begun_by"],
                        name="periods_of_amendments",
                    )
                ],
            },
        ),
        migrations.RunPython(restore_counters),
    ]
