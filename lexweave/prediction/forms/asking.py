from typing import Any

from django import forms
from django.utils.text import format_lazy
from django.utils.translation import gettext, gettext_lazy

from lexweave.errors import InvalidInput
from lexweave.formats.facts_files import MAX_PAGES, FactsFile, read_facts_file
from lexweave.formats.record import LIST_SEPARATOR, MAX_TEXT_LENGTH
from lexweave.pages.forms import MAX_READ_AT_ONCE, ColumnsForm, DayField, uploaded
from lexweave.pages.revisions import RevisedForm, revision_of
from lexweave.pages.translating import translated
from lexweave.prediction.cases import shown_of
from lexweave.prediction.forms.fields import dataset_field, serving_model_field
from lexweave.prediction.models import Case, Query


class BatchForm(ColumnsForm):
    mapped = ("id", "fact", "date")
    model = serving_model_field()
    file = forms.FileField(
        label=gettext_lazy("File"),
        help_text=gettext_lazy("JSON Lines, JSON, CSV or xlsx, with an id and the facts of each case."),
    )


class FactsForm(forms.Form):
    model = serving_model_field()
    fact = forms.CharField(
        label=gettext_lazy("Facts of the case"),
        widget=forms.Textarea(attrs={"rows": 12}),
        max_length=MAX_TEXT_LENGTH,
        required=False,
    )
    file = forms.FileField(
        label=gettext_lazy("Or a Word or PDF file"),
        required=False,
        widget=forms.FileInput(attrs={"accept": ".docx,.pdf,.txt"}),
        help_text=format_lazy(
            gettext_lazy("Up to {megabytes} MB, and {pages} pages of PDF. Its text is read, and the file is not kept."),
            megabytes=MAX_READ_AT_ONCE // 2**20,
            pages=MAX_PAGES,
        ),
    )
    year = forms.IntegerField(
        label=gettext_lazy("Year"),
        required=False,
        min_value=1000,
        max_value=2999,
        help_text=gettext_lazy("Optional. It decides which edition of a statute opens."),
    )
    date = DayField(
        label=gettext_lazy("Date"),
        required=False,
        help_text=gettext_lazy("Optional. The statutes are shown as they stood on that day, whatever the year."),
    )
    # The query whose facts are being edited. It may be deleted meanwhile, which must not cost the edit.
    earlier = forms.IntegerField(widget=forms.HiddenInput, required=False, min_value=1, max_value=2**63 - 1)
    # The file's text was added to typed facts, and the analyst has yet to see the two together.
    is_joined = False

    def clean_fact(self) -> str:
        """Browsers send a text area's line breaks as CRLF."""
        return self.cleaned_data["fact"].replace("\r\n", "\n")

    def clean_file(self) -> FactsFile | None:
        try:
            return read_facts_file(uploaded(self.cleaned_data["file"])) if self.cleaned_data["file"] else None
        except InvalidInput as error:
            raise forms.ValidationError(translated(error)) from error

    def clean(self) -> None:
        typed, file = self.cleaned_data.get("fact"), self.cleaned_data.get("file")
        if typed is None:
            return
        if file:
            self.is_joined = bool(typed)
            self.cleaned_data["fact"] = f"{typed}\n\n{file.text}" if typed else file.text
            # If the form is shown again, the browser has forgotten the file, so its text goes into the box.
            self.data = self.data.copy()  # type: ignore[attr-defined]
            self.data["fact"] = self.cleaned_data["fact"]
        elif not typed and "file" not in self.errors:
            self.add_error("fact", gettext("Type the facts, or choose a file."))


class FeedbackForm(RevisedForm):
    """Starts from the prediction, or from the case that was made of it before."""

    statutes = forms.MultipleChoiceField(
        label=gettext_lazy("Statutes that apply"), widget=forms.CheckboxSelectMultiple, required=False
    )
    others = forms.CharField(
        label=gettext_lazy("Other statutes"),
        required=False,
        help_text=gettext_lazy("As code:number or full citations, with | between them."),
    )
    none_applies = forms.BooleanField(
        label=gettext_lazy("No statute applies"),
        required=False,
        help_text=gettext_lazy("Tick this, and no statute, to teach the model that such facts may have none."),
    )
    charges = forms.CharField(
        label=gettext_lazy("Charges"), required=False, help_text=gettext_lazy("With | between them.")
    )
    dataset = dataset_field(gettext_lazy("Add to"))

    def __init__(self, query: Query, case: Case | None, **bound: Any) -> None:
        said = {key: [row["label"] for row in query.answer[key]] for key in ("statutes", "near_misses", "charges")}
        initial = {
            "seen": revision_of(shown_of(case)),
            "statutes": case.statutes if case else said["statutes"],
            # Only the analyst can say so, even where the model has.
            "none_applies": case is not None and not case.statutes,
            "charges": LIST_SEPARATOR.join(case.charges if case else said["charges"]),
            "dataset": case.dataset_id if case else query.version and query.version.dataset_id,
        }
        super().__init__(initial=initial, **bound)
        # A page that was opened earlier may offer statutes that the case has since lost.
        ticked = self["statutes"].data or []
        offered = dict.fromkeys([*said["statutes"], *(case.statutes if case else []), *said["near_misses"], *ticked])
        self.fields["statutes"].choices = [(label, label) for label in offered]  # type: ignore[attr-defined]

    def labels(self) -> dict[str, Any]:
        others, charges = (self.cleaned_data[name].split(LIST_SEPARATOR) for name in ("others", "charges"))
        statutes = [*self.cleaned_data["statutes"], *others]
        return {"statutes": statutes, "charges": charges, "none_applies": self.cleaned_data["none_applies"]}
