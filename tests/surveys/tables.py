from lexweave.surveys.exporting import _SHEETS, PanelRule
from lexweave.surveys.exporting.panel import Panel
from lexweave.surveys.exporting.study import Study


def tables_of(survey, rule=None):
    """Every table by the name of its `Format`, its header first. Values are texts, numbers, dates or None.

    There is a panel, and a codebook of it, only if some answer has a date.
    """
    study = Study(survey)
    tables = {format.value: table(study) for format, (_, table) in _SHEETS.items()}
    if study.first_year:
        panel = Panel(study, rule or PanelRule())
        tables |= {"panel": panel.table(), "panel-codebook": panel.codebook()}
    return {name: [list(row) for row in table] for name, table in tables.items()}
