"""The links of the masthead and of a page's tabs."""

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.http import urlencode

register = template.Library()


@register.simple_tag(takes_context=True)
def section(context: template.RequestContext, route: str, label: str, *other_prefixes: str) -> str:
    url = reverse(route)
    return _link(url, label, context.request.path.startswith((url, *other_prefixes)))


@register.simple_tag(takes_context=True)
def tab(context: template.RequestContext, route: str, label: str, pk: int, exact: bool = False, keep: str = "") -> str:
    """`keep` names a parameter of this page's address that the link passes on."""
    url, path = reverse(route, args=[pk]), context.request.path
    kept = context.request.GET.get(keep)
    query = f"?{urlencode({keep: kept})}" if kept else ""
    return _link(url + query, label, path == url if exact else path.startswith(url))


def _link(url: str, label: str, current: bool) -> str:
    return format_html('<a href="{}" aria-current="{}">{}</a>', url, "true" if current else "false", label)
