from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("alignment", "0005_subjects_tables_and_borrowing")]

    operations = [migrations.RenameModel("Contest", "MethodComparison")]
