"""The links of the masthead and of a page's tabs."""

from typing import Any

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.http import urlencode

from lexweave.pages.areas import AREAS, Audience

register = template.Library()


@register.simple_tag(takes_context=True)
def menu(context: template.RequestContext, is_coder: bool) -> dict[str, Any]:
    """The `areas` that are open to the user, and the `pages` of the one that they are in, if it has several."""
    user = context["user"]
    belongs = {
        Audience.EVERYONE: True,
        Audience.CODERS: is_coder,
        Audience.ANALYSTS: user.reads_results,
        Audience.ADMINS: user.is_admin,
    }
    audiences = {audience for audience in Audience if belongs[audience]}
    areas = []
    pages = []
    for area in (area.shown_to(audiences) for area in AREAS):
        marked = [(page, page.holds(context.request.path)) for page in area.pages]
        is_current = any(holds for _, holds in marked)
        if marked:
            areas.append((area, is_current))
        if is_current and len(marked) > 1:
            pages = marked
    return {"areas": areas, "pages": pages}


@register.simple_tag(takes_context=True)
def section(context: template.RequestContext, route: str, label: str) -> str:
    url = reverse(route)
    return _link(url, label, context.request.path.startswith(url))


@register.simple_tag(takes_context=True)
def tab(context: template.RequestContext, route: str, label: str, pk: int, exact: bool = False, keep: str = "") -> str:
    """`keep` names a parameter of this page's address that the link passes on."""
    url, path = reverse(route, args=[pk]), context.request.path
    kept = context.request.GET.get(keep)
    query = f"?{urlencode({keep: kept})}" if kept else ""
    return _link(url + query, label, path == url if exact else path.startswith(url))


def _link(url: str, label: str, current: bool) -> str:
    return format_html('<a href="{}" aria-current="{}">{}</a>', url, "true" if current else "false", label)
