from typing import Any

from django import forms
from django.utils.translation import gettext_lazy

from lexweave.alignment.models import Cluster, CorrectionKind
from lexweave.alignment.subjects.correcting import shown_of_subject
from lexweave.pages.forms import KeysField, name_field
from lexweave.pages.revisions import RevisedForm, revision_of


class CorrectionForm(RevisedForm):
    """The button that is pressed gives the `kind`, and so says which of the other fields count."""

    kind = forms.ChoiceField(choices=CorrectionKind)
    provisions = KeysField(required=False)
    name = name_field(gettext_lazy("Name"), required=False)
    new_subject = name_field(gettext_lazy("New subject"), required=False)
    target = forms.TypedChoiceField(label=gettext_lazy("Other subject"), coerce=int, required=False, empty_value=None)

    def __init__(self, cluster: Cluster, **options: Any) -> None:
        initial = {"name": cluster.subject, "seen": revision_of(shown_of_subject(cluster))}
        super().__init__(initial=initial, auto_id="correct-%s", **options)
        others = sorted(cluster.run.clusters.exclude(pk=cluster.pk), key=lambda other: other.subject.casefold())
        self.fields["target"].choices = [("", "–"), *((other.number, other.subject) for other in others)]  # type: ignore[attr-defined]

    def ticked(self) -> list[int]:
        return self.cleaned_data.get("provisions", []) if self.is_bound else []


class AdditionForm(forms.Form):
    cluster = forms.ModelChoiceField(Cluster.objects.filter(run__is_whole=True))
