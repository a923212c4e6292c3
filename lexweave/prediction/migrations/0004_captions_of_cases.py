from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("prediction", "0003_days_of_cases")]

    operations = [
        migrations.AddField(model_name="case", name=name, field=models.TextField(blank=True, default=""))
        for name in ("name", "court", "link", "outcome")
    ]
