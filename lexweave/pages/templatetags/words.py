"""Words that are stored in English, and shown in the reader's language."""

from django import template
from django.utils.translation import gettext_noop, pgettext

from lexweave.pages import translating

register = template.Library()

# Listed so that the catalog has them.
STORED = (
    gettext_noop("annotator"),
    gettext_noop("analyst"),
    gettext_noop("admin"),
    gettext_noop("queued"),
    gettext_noop("running"),
    gettext_noop("done"),
    gettext_noop("failed"),
    gettext_noop("cancelled"),
    gettext_noop("train"),
    gettext_noop("valid"),
    gettext_noop("test"),
    gettext_noop("open"),
    gettext_noop("unanimous"),
    gettext_noop("settled"),
    gettext_noop("added"),
    gettext_noop("changed"),
    gettext_noop("renumbered"),
    gettext_noop("repealed"),
    gettext_noop("inclusive"),
    gettext_noop("complementary"),
    gettext_noop("exclusive"),
    gettext_noop("neutral"),
    gettext_noop("confirmed"),
    gettext_noop("mapped"),
    gettext_noop("silent"),
    gettext_noop("proposed"),
    gettext_noop("not-applicable"),
    gettext_noop("withdrawn"),
    gettext_noop("moved"),
    gettext_noop("unanswered"),
    gettext_noop("reopened"),
    gettext_noop("shared"),
    gettext_noop("free"),
    gettext_noop("left"),
    gettext_noop("right"),
)


@register.filter
def translated(words: object) -> str:
    return translating.translated(words)


@register.simple_tag
def stop() -> str:
    """For a sentence that is put together from parts."""
    return pgettext("full stop", ".")
