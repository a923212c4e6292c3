"""Methods as people see them: by title, and with their settings folded away."""

from collections.abc import Iterable
from typing import Any

from django import template
from django.forms import BoundField, ChoiceField
from django.utils.translation import gettext

from lexweave.pages.method_titles import TITLES

register = template.Library()


@register.filter
def method_title(name: str) -> str:
    if name == "guided":
        return gettext("Guided")
    method, _, preset = name.partition(":")
    title = gettext(TITLES[method]) if method in TITLES else method
    return gettext("{variant}: the same with the paper's own settings").format(variant=title) if preset else title


@register.inclusion_tag("forms/fields.html")
def form_fields(fields: Iterable[BoundField]) -> dict[str, Any]:
    """Those that the form names as `method_settings` are folded, unless one has an error or is not its default."""
    shown = []
    folded = []
    for field in fields:
        if field.name in getattr(field.form, "method_settings", ()):
            folded.append(field)
        else:
            shown.append(field)
    return {"shown": shown, "folded": folded, "is_open": any(map(_needs_seeing, folded))}


def _needs_seeing(field: BoundField) -> bool:
    default = field.field.initial
    if default is None and isinstance(field.field, ChoiceField):
        default = field.subwidgets[0].data["value"]
    return bool(field.errors) or str(field.value()) not in (str(default), "None", "", "null", "{}")
