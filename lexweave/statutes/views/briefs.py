from collections import Counter
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache

from lexweave.accounts.access import Access, page
from lexweave.pages.errors import shown_on
from lexweave.pages.forms import DayField
from lexweave.statutes.briefs.checking import MAX_CHARACTERS, check_brief
from lexweave.statutes.briefs.statute import LABELS
from lexweave.statutes.models import Jurisdiction


class BriefForm(forms.Form):
    # No `max_length`, at which a browser would cut a pasted text without a word. A spelling check may send it away.
    text = forms.CharField(
        label=gettext_lazy("The text of a brief or a judgment"),
        widget=forms.Textarea({"rows": 8, "spellcheck": "false", "autocomplete": "off"}),
    )
    as_of = DayField(label=gettext_lazy("As of"), required=False)
    jurisdiction = forms.ModelChoiceField(
        Jurisdiction.objects.all(),
        label=gettext_lazy("A bare “§ 12” means the law of"),
        to_field_name="key",
        required=False,
    )


@page(Access.EVERY_ROLE, "GET", "POST")
@never_cache
def check_citations(request: HttpRequest) -> HttpResponse:
    """It answers with the page itself, which leaves no receipt, so the text is kept nowhere."""
    form = BriefForm(request.POST if request.method == "POST" else None)
    context: dict[str, Any] = {"form": form, "limit": MAX_CHARACTERS}
    if form.is_valid():
        with shown_on(form):
            asked = form.cleaned_data
            checked = check_brief(asked["text"], asked["as_of"], asked["jurisdiction"])
            counts = Counter(flag.kind for statute in checked.statutes for flag in statute.flags)
            context.update(checked=checked, totals=[(LABELS[kind], counts[kind]) for kind in LABELS if counts[kind]])
    return render(request, "statutes/brief.html", context)
