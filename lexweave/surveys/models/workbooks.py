from django.db import models

from lexweave.surveys.models.surveys import Survey


class WorkbookLayout(models.Model):
    """How the workbook that a survey came from is written, so that its exports fit the scripts made for that."""

    survey = models.OneToOneField(Survey, models.CASCADE, related_name="+")
    # By sheet: {"leading", "columns", "missing"}.
    sheets = models.JSONField(default=dict)
    # By question's primary key: its `Spelling`, with the id of each option.
    spellings = models.JSONField(default=dict)
    # Each is {"jurisdiction", "name", "effective", "until", "as_written"}, in the order of the file. "as_written" has,
    # by question, the cells that its answer does not give back letter for letter, such as a caution without an answer.
    rows = models.JSONField(default=list)

    def __str__(self) -> str:
        return str(self.survey)
