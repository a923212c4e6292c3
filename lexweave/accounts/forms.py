from django import forms
from django.utils.translation import gettext_lazy

from lexweave.accounts.models import Role
from lexweave.pages.forms import name_field
from lexweave.pages.revisions import RevisedForm


class NewUserForm(forms.Form):
    name = name_field(gettext_lazy("Name"))
    role = forms.ChoiceField(
        label=gettext_lazy("Role"),
        choices=Role.choices,
        help_text=gettext_lazy(
            "Annotators tag. Analysts read results, predict and export. Admins do both, and run the site."
        ),
    )


class ChangeUserForm(RevisedForm):
    role = forms.ChoiceField(label=gettext_lazy("Role"), choices=Role.choices)
    is_active = forms.BooleanField(required=False)
