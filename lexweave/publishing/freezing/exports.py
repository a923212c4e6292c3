"""The survey's own exports, as a release holds them."""

from dataclasses import dataclass, field

from lexweave.errors import InvalidInput
from lexweave.formats.stata import Column, dta_bytes
from lexweave.publishing.content import Content
from lexweave.surveys.exporting import workbook_of
from lexweave.surveys.exporting.panel import Panel, PanelRule
from lexweave.surveys.exporting.study import Study


@dataclass
class Exports:
    workbook: bytes = b""
    stata: bytes = b""
    panel_rule: str = ""
    panel_columns: list[Column] = field(default_factory=list)
    panel_rows: list[list[object]] = field(default_factory=list)
    # For the README: what could not be made, and why.
    left_out: list[str] = field(default_factory=list)


def exports_of(study: Study, content: Content) -> Exports:
    """A study that does not fit one of these formats is still released in the others."""
    exports = Exports()
    try:
        exports.workbook = workbook_of(study)
    except InvalidInput as error:
        exports.left_out.append(f"The workbook: {error}")
    try:
        panel = Panel(study, PanelRule(last_year=content.day.year))
        exports.panel_rule = str(panel.rule)
        exports.panel_columns = list(panel.columns)
        exports.panel_rows = list(panel.rows())
        exports.stata = dta_bytes(panel.columns, exports.panel_rows, f"{content.protocol.title}: {panel.rule}")
    except InvalidInput as error:
        exports.left_out.append(f"{'The Stata file' if exports.panel_rows else 'The panel'}: {error}")
    return exports
