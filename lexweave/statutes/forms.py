from collections.abc import Sequence
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext, gettext_lazy

from lexweave.accounts.models import User
from lexweave.pages.errors import shown_on
from lexweave.pages.forms import ColumnsForm, DayField, SeveralFiles, name_field
from lexweave.statutes.importing.preparing import replacing_asked
from lexweave.statutes.models import Jurisdiction, Provision
from lexweave.statutes.search.finding import FILTERS, Results, filtered, search
from lexweave.statutes.search.query import MAX_LENGTH
from lexweave.statutes.selection import Selection


class CodeImportForm(ColumnsForm):
    mapped = ("id", "parent", "level", "number", "heading", "text")
    file = SeveralFiles(
        label=gettext_lazy("Files"), help_text=gettext_lazy("As their publisher ships them. Zip a folder first.")
    )
    jurisdiction = name_field(
        gettext_lazy("Jurisdiction"),
        gettext_lazy("Such as us-ut. Needed unless the files name theirs."),
        required=False,
    )
    code = name_field(
        gettext_lazy("Code"),
        gettext_lazy("If the files name none. A case's label 刑法:264 opens the code 刑法."),
        required=False,
    )
    edition = name_field(
        gettext_lazy("Edition"), gettext_lazy("Such as 2024. It is shown wherever the text is cited."), required=False
    )
    effective = DayField(
        label=gettext_lazy("In force from"),
        help_text=gettext_lazy("Without it, the file's own date counts, or else the edition's year."),
        required=False,
    )
    replace = forms.BooleanField(
        label=gettext_lazy("These files replace their codes"),
        help_text=gettext_lazy("Provisions that they leave out are marked as repealed. Nothing is deleted."),
        required=False,
    )
    replace_parts = forms.BooleanField(
        label=gettext_lazy("They replace only the titles or books that they hold"),
        help_text=gettext_lazy("Choose this for the next edition of one title. The code's other titles stay in force."),
        required=False,
    )
    ignore_corrections = forms.BooleanField(
        label=gettext_lazy("Read them without the corrections that are kept for their code"), required=False
    )

    def clean_effective(self) -> str:
        """A job's options are JSON."""
        day = self.cleaned_data["effective"]
        return day.isoformat() if day else ""

    def clean_replace_parts(self) -> bool:
        with shown_on(self):
            replacing_asked(self.cleaned_data["replace"], self.cleaned_data["replace_parts"])
        return self.cleaned_data["replace_parts"]


class SearchForm(forms.Form):
    q = forms.CharField(label=gettext_lazy("Words or a citation"), required=False, max_length=MAX_LENGTH)
    jurisdiction = forms.ModelMultipleChoiceField(
        Jurisdiction.objects.order_by("name", "key"),
        label=gettext_lazy("Jurisdictions"),
        to_field_name="key",
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    as_of = DayField(label=gettext_lazy("As of"), required=False)
    within = forms.ModelChoiceField(
        Provision.objects.select_related("jurisdiction"),
        label=gettext_lazy("Within"),
        required=False,
        widget=forms.HiddenInput,
    )

    def __init__(self, user: User, data: QueryDict) -> None:
        data = data.copy()
        # A link may say "all" with an empty jurisdiction.
        data.setlist("jurisdiction", list(filter(None, data.getlist("jurisdiction"))))
        super().__init__(data)
        self.user = user
        for name, search_filter in FILTERS.items():
            choices: list[Any] = [("", gettext("Any")), *search_filter.choices(user)]
            self.fields[name] = forms.TypedChoiceField(
                label=search_filter.label, choices=choices, coerce=int, required=False
            )

    def jurisdictions(self) -> list[Jurisdiction]:
        within = self.cleaned_data["within"]
        return list(self.cleaned_data["jurisdiction"]) or ([within.jurisdiction] if within else [])

    def search(self) -> Results:
        chosen = self.cleaned_data
        return search(chosen["q"], self.jurisdictions(), chosen["within"], filtered(self.user, chosen), chosen["as_of"])


class SelectionForm(forms.Form):
    """The base of forms that include statutes/picker.html, which draws these two fields as a tree."""

    jurisdictions = forms.ModelMultipleChoiceField(Jurisdiction.objects.all(), required=False)
    subtrees = forms.ModelMultipleChoiceField(
        Provision.objects.published().select_related("jurisdiction"), required=False
    )

    # Without any, the picker shows every jurisdiction.
    offered: Sequence[Jurisdiction] = ()

    def selection(self) -> Selection:
        return Selection.of(self.cleaned_data["jurisdictions"], self.cleaned_data["subtrees"])

    def ticked(self, field: str) -> list[int]:
        return [int(pk) for pk in map(str, self[field].value() or []) if pk.isdecimal() and len(pk) < 19]

    def picker_rows(self) -> list[tuple[Jurisdiction, bool]]:
        ticked = self.ticked("jurisdictions")
        return [
            (jurisdiction, jurisdiction.pk in ticked) for jurisdiction in self.offered or Jurisdiction.objects.all()
        ]

    def ticked_subtrees(self) -> list[Provision]:
        ticked = Provision.objects.filter(pk__in=self.ticked("subtrees"))
        return list(ticked.select_related("jurisdiction").in_order().outline())

    def fields_beside_picker(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in SelectionForm.base_fields]
