from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy

from lexweave.accounts.models import Role, User
from lexweave.annotation.judging.judgment_states import JudgmentState
from lexweave.annotation.models import Project, Vocabulary
from lexweave.annotation.tags.tag_references import TagReference, as_offered_at, successor
from lexweave.annotation.team.assignments import shown_assignments
from lexweave.annotation.team.projects import shown_of
from lexweave.formats.record import LIST_SEPARATOR
from lexweave.formats.tags import MAX_NOTE_LENGTH
from lexweave.pages.forms import name_field
from lexweave.pages.revisions import RevisedForm, revision_of
from lexweave.statutes.forms import SelectionForm
from lexweave.statutes.models import Provision


class ProjectForm(SelectionForm, RevisedForm):
    name = name_field(gettext_lazy("Name"))
    guidelines = forms.CharField(
        label=gettext_lazy("Guidelines"),
        widget=forms.Textarea(attrs={"rows": 4}),
        required=False,
        help_text=gettext_lazy("Shown to annotators while they tag."),
    )
    vocabulary = forms.ChoiceField(
        label=gettext_lazy("Vocabulary"), choices=Vocabulary.choices, widget=forms.RadioSelect
    )
    blind = forms.BooleanField(
        label=gettext_lazy("Blind"),
        required=False,
        help_text=gettext_lazy("Annotators see none of each other's tags, notes, links or progress."),
    )
    offer_suggestions = forms.NullBooleanField(
        label=gettext_lazy("Show suggested tags"),
        required=False,
        widget=forms.Select(
            choices=[
                ("", gettext_lazy("Unless the project is blind")),
                (True, gettext_lazy("Always")),
                (False, gettext_lazy("Never")),
            ]
        ),
        help_text=gettext_lazy("They speed up the work, and inflate agreement."),
    )
    open_to_all = forms.BooleanField(label=gettext_lazy("Open to every annotator"), required=False)
    members = forms.ModelMultipleChoiceField(
        User.objects.filter(role=Role.ANNOTATOR),
        label=gettext_lazy("Or only to these"),
        widget=forms.CheckboxSelectMultiple,
        required=False,
        help_text=gettext_lazy("Ticking anyone here closes an open project to all other annotators."),
    )
    # Whether the page came with its members ticked.
    was_limited = forms.BooleanField(widget=forms.HiddenInput, required=False)
    gold_annotator = forms.ModelChoiceField(
        User.objects.exclude(role=Role.ANALYST),
        label=gettext_lazy("Gold annotator"),
        required=False,
        help_text=gettext_lazy("Only for free vocabularies: whose tags alignments are scored against."),
    )

    def __init__(self, project: Project, **bound: Any) -> None:
        plain = ("name", "guidelines", "vocabulary", "blind", "offer_suggestions", "gold_annotator")
        initial = {field: getattr(project, field) for field in plain}
        initial["open_to_all"] = project.open_to_all or not project.pk
        if project.pk:
            parts = project.selection.parts
            initial["seen"] = revision_of(shown_of(project))
            initial["was_limited"] = not project.open_to_all
            # Imports and assignments add members to an open project too, so a tick would not be the admin's.
            initial["members"] = [] if project.open_to_all else list(project.members.all())
            initial["jurisdictions"] = [part.jurisdiction for part in parts if part.root is None]
            initial["subtrees"] = [part.root for part in parts if part.root]
        super().__init__(initial=initial, **bound)

    def settings(self) -> dict[str, Any]:
        """As `save_project` takes them. Where both "every annotator" and members are ticked, the new tick wins."""
        settings = {field.name: self.cleaned_data[field.name] for field in self.fields_beside_picker()}
        if not settings.pop("was_limited") and settings["members"]:
            settings["open_to_all"] = False
        if settings["open_to_all"]:
            del settings["members"]
        return settings


class AssignmentForm(SelectionForm, RevisedForm):
    annotators = forms.ModelMultipleChoiceField(
        User.objects.exclude(role=Role.ANALYST).filter(is_active=True),
        label=gettext_lazy("Annotators"),
        widget=forms.CheckboxSelectMultiple,
    )
    overlap = forms.IntegerField(
        label=gettext_lazy("Overlap"),
        min_value=1,
        initial=2,
        help_text=gettext_lazy("How many of them get each provision. Agreement needs at least 2."),
    )

    def __init__(self, project: Project, **bound: Any) -> None:
        initial = {"annotators": list(project.members.all()), "seen": revision_of(shown_assignments(project))}
        super().__init__(initial=initial, **bound)
        self.offered = project.selection.jurisdictions


class TagNamingForm(RevisedForm):
    """It offers tags by name, and says when: a name that a tag has lost since then still means that tag."""

    loaded_at = forms.DateTimeField(
        widget=forms.HiddenInput, required=False, initial=lambda: timezone.now().isoformat()
    )


class BulkTagForm(TagNamingForm):
    tag = name_field(gettext_lazy("Tag"))
    provisions = forms.ModelMultipleChoiceField(Provision.objects.only("pk"), required=False)

    def __init__(self, annotator: User, **options: Any) -> None:
        super().__init__(auto_id="bulk-%s", **options)
        self.fields["project"] = forms.ModelChoiceField(Project.objects.visible_to(annotator), empty_label=None)
        self.fields["tag"].widget.attrs["list"] = "tag-names"

    def clean_provisions(self) -> list[int]:
        return [provision.pk for provision in self.cleaned_data["provisions"]]


class VerdictForm(TagNamingForm):
    """Starts from the gold if there is one, and else from the tags that at least half of the annotators gave."""

    tag_ids = forms.Field(widget=forms.MultipleHiddenInput, required=False)
    # Names, as a program or a page of an earlier release sends them.
    tags = forms.Field(widget=forms.MultipleHiddenInput, required=False)
    others = forms.CharField(
        label=gettext_lazy("Other tags"), required=False, help_text=gettext_lazy("With | between them.")
    )
    note = forms.CharField(label=gettext_lazy("Reason"), required=False, max_length=MAX_NOTE_LENGTH)
    revision = forms.IntegerField(label=gettext_lazy("Revision"), widget=forms.HiddenInput)

    def __init__(
        self, project: Project, given: Sequence[JudgmentState], gold: JudgmentState, seen: str, **bound: Any
    ) -> None:
        self.project = project
        votes = Counter(name for state in given for name in state.tags or [])
        # In free vocabularies, the tags of one name are one candidate.
        ids = {tag.name: tag.id for state in (*given, gold) for tag in state.references}
        self._candidates = {name: ids[name] for name in (*dict(votes.most_common()), *(gold.tags or []))}
        majority = [name for name, count in votes.items() if 2 * count >= len(given)]
        ticked = [ids[name] for name in (majority if gold.tags is None else gold.tags)]
        initial = {"tag_ids": ticked, "note": gold.note, "revision": gold.revision, "seen": seen}
        super().__init__(initial=initial, **bound)
        self.fields["others"].widget.attrs["list"] = "codebook"

    def candidates(self) -> list[tuple[int | None, str, bool]]:
        """Each tag's id and name, and whether it is ticked. One that the admin ticked stays, though nobody has it."""
        ticked = [successor(tag) for tag in self.project.tags.filter(pk__in=self._ticked_ids())]
        ticked_ids = {tag.name: tag.pk for tag in ticked if not tag.retired}
        ticked_names = {*ticked_ids, *(self["tags"].value() or [])}
        return [(pk, name, name in ticked_names) for name, pk in (self._candidates | ticked_ids).items()]

    def chosen(self) -> list[TagReference]:
        typed = filter(str.strip, self.cleaned_data["others"].split(LIST_SEPARATOR))
        return [
            *map(TagReference, self._ticked_ids()),
            *(TagReference(None, name, may_be_former=True) for name in self.cleaned_data["tags"]),
            *as_offered_at(self.project, None, typed, self.cleaned_data["loaded_at"]),
        ]

    def rebase(self, seen: str, gold: JudgmentState) -> None:
        """After a refusal the page shows things as they are, so sending the form again builds on those."""
        if gold.revision != self.cleaned_data["revision"]:
            theirs = gettext("unsettled") if gold.tags is None else "; ".join(gold.tags) or gettext("nothing applies")
            message = gettext("Someone has changed the gold meanwhile, to: {theirs}. Save again to replace that.")
            self.add_error(None, message.format(theirs=theirs))
        self.data = self.data.copy()  # type: ignore[attr-defined]
        self.data["revision"] = gold.revision
        self.data["seen"] = seen
        self.data["loaded_at"] = timezone.now().isoformat()

    def _ticked_ids(self) -> list[int]:
        return ids_among(self["tag_ids"].value() or [])


def ids_among(values: Iterable[object]) -> list[int]:
    """Those of a form's values that could be primary keys."""
    return [int(text) for text in map(str, values) if text.isdecimal() and len(text) < 19]
