from django import forms
from django.utils.translation import gettext_lazy

from lexweave.accounts.models import User
from lexweave.retrieval.asking import DEFAULT_LIMIT, MAX_LIMIT, Answer, find_law
from lexweave.statutes.forms import SelectionForm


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
