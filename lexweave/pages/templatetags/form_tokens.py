"""What every form that changes something carries."""

import secrets

from django import template
from django.utils.html import format_html

register = template.Library()


@register.simple_tag(takes_context=True)
def form_tokens(context: template.RequestContext) -> str:
    """Django's token against forged requests, and a key by which the form is known if it is sent a second time."""
    return format_html(
        '<input type="hidden" name="csrfmiddlewaretoken" value="{}"><input type="hidden" name="once" value="{}">',
        context.get("csrf_token", ""),
        secrets.token_urlsafe(24),
    )
