from datetime import date

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext, gettext_lazy

from lexweave.accounts.models import User
from lexweave.errors import InvalidInput
from lexweave.retrieval.asking import DEFAULT_LIMIT, MAX_LIMIT, Answer, find_law
from lexweave.statutes.as_of import day_in_force
from lexweave.statutes.forms import SearchForm, SelectionForm
from lexweave.statutes.search.finding import FILTERS


class FindForm(SelectionForm):
    # No `max_length`, at which a browser would cut a pasted text without a word. A spelling check may send it away.
    query = forms.CharField(
        label=gettext_lazy("A question, a description or the facts of a case"),
        widget=forms.Textarea({"rows": 6, "spellcheck": "false", "autocomplete": "off"}),
    )
    limit = forms.IntegerField(required=False, min_value=1, max_value=MAX_LIMIT)

    def clean_query(self) -> str:
        """Browsers send a text area's line breaks as CRLF."""
        return self.cleaned_data["query"].replace("\r\n", "\n")

    def clean_limit(self) -> int:
        return self.cleaned_data["limit"] or DEFAULT_LIMIT

    def answer(self, user: User) -> Answer:
        asked = self.cleaned_data
        return find_law(asked["query"], user, asked["jurisdictions"], asked["subtrees"], asked["limit"])


class SearchByMeaning:
    """What the search page's form asks, in Find's terms."""

    def __init__(self, user: User, data: QueryDict) -> None:
        self.query = data.get("q", "")
        filters = data.copy()
        filters["q"] = ""
        search = SearchForm(user, filters)
        if not search.is_valid():
            raise InvalidInput(gettext("This form is out of date. Go back, reload the page and send it again."))
        self.jurisdictions = search.jurisdictions()
        self.within = search.cleaned_data["within"]
        # None for the latest law.
        self.day: date | None = day_in_force(search.cleaned_data["as_of"], self.jurisdictions)
        self.is_filtered = any(search.cleaned_data.get(name) for name in FILTERS)

    def as_find_form(self) -> FindForm:
        if self.within and self.within.jurisdiction in self.jurisdictions:
            return FindForm({"query": self.query, "subtrees": [self.within.pk]})
        return FindForm({"query": self.query, "jurisdictions": [chosen.pk for chosen in self.jurisdictions]})
