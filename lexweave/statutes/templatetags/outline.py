"""Provisions' names, and trees of them. They are joined here because a template takes a millisecond for each."""

from collections.abc import Iterable
from html import escape

from django import template
from django.utils.safestring import SafeString
from django.utils.translation import gettext

from lexweave.statutes.models import Provision
from lexweave.statutes.tree import Branch

register = template.Library()


@register.simple_tag
def caption(provision: Provision) -> SafeString:
    words, title = escape(provision.caption or ""), escape(gettext("Not the publisher's heading"))
    return SafeString(f'<i class="caption" title="{title}">[{words}]</i>')


@register.simple_tag
def provision_name(provision: Provision) -> SafeString:
    """Without a heading it uses what `outline` has added."""
    designation = provision.designation
    if provision.heading:
        words = escape(_cut(provision.heading, 120))
    elif getattr(provision, "caption", ""):
        words = caption(provision)
    elif getattr(provision, "opening", ""):
        words = f"<i>{escape(_cut(provision.opening, 60))}</i>"
    else:
        words = "" if designation else escape(provision.title)
    before = f'<span class="designation">{escape(designation)}</span> ' if designation else ""
    after = f' <span class="badge">{gettext("repealed")}</span>' if provision.repealed else ""
    return SafeString(before + words + after)


@register.simple_tag
def tree_items(branches: Iterable[Branch], links: str, current: object = None) -> SafeString:
    """A provision's address is `links` and its primary key."""
    return SafeString("".join(_item(branch, links, current) for branch in branches))


def _item(branch: Branch, links: str, current: object) -> str:
    node = branch.provision
    address = escape(f"{links}{node.pk}/")
    twisty = count = below = ""
    if node.has_children:
        state = '"true"' if branch.children else f'"false" data-children="{address}children/{node.day_query}"'
        label = escape(gettext("Contents of {title}").format(title=node.title))
        twisty = f'<button type="button" class="twisty" aria-expanded={state} aria-label="{label}"></button>'
        below = f"<ul>{tree_items(branch.children, links, current)}</ul>"
        if branch.done_below is not None:
            done = f"<span>{branch.done_below}</span>/{branch.size_below}"
            title = escape(gettext("Finished under it"))
            count = f' <span class="count" title="{title}">{done}</span>'
    classes = [name for name, applies in (("done", branch.done), ("flagged", branch.flagged)) if applies]
    marks = f'class="{" ".join(classes)}"'
    if node == current:
        marks += ' aria-current="page"'
    attributes = f'href="{address}{node.day_query}" data-pane data-provision="{node.pk}" {marks}'
    link = f"<a {attributes}>{provision_name(node)}{count}</a>"
    return f"<li>{twisty}{link}{below}</li>"


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"
