"""Pages about a project's tags."""

from collections.abc import Callable
from typing import Any, cast

from django.contrib import messages
from django.db.models import Count, Q
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext

from lexweave.accounts.access import Access, page, user_of
from lexweave.annotation.tags import codebook, retagging, tag_forms
from lexweave.annotation.tags.vocabulary import changes_visible, nested, tags_ever_offered, tags_visible, tags_with_uses
from lexweave.annotation.team.projects import project_or_404
from lexweave.errors import InvalidInput
from lexweave.pages.errors import shown_on
from lexweave.pages.forms import submitted
from lexweave.pages.paging import page_of
from lexweave.statutes.models import Provision

USES_PER_PAGE = 200


@page(Access.EVERY_ROLE, "GET", "POST")
def tag_list(request: HttpRequest, pk: int) -> HttpResponse:
    user = user_of(request)
    project = project_or_404(user, pk)
    if request.method == "POST":
        Access.ADMIN.check(user)
    form = tag_forms.NewTagForm(project.tags.live().filter(owner=None), **submitted(request))
    if form.is_valid():
        with shown_on(form):
            codebook.add_tag(project, **form.cleaned_data)
            return redirect("codebook", pk)
    context = {
        "project": project,
        "form": form,
        "tags": list(nested(tags_with_uses(project, user).order_by("owner__key", "key"))),
        "page": page_of(request, changes_visible(project, user), 20),
    }
    return render(request, "annotation/codebook.html", context)


@page(Access.EVERY_ROLE, "GET", "POST")
def tag_detail(request: HttpRequest, pk: int, tag_pk: int) -> HttpResponse:
    """A form for each change; the button that was pressed names the one that was sent."""
    user = user_of(request)
    project = project_or_404(user, pk)
    # A form sent for a tag that has been merged or deleted meanwhile is refused by the change, which says so.
    ever_visible = project.tags.all() if user.reads_results else tags_ever_offered(project, user)
    tag = get_object_or_404(ever_visible if request.method == "POST" else tags_visible(project, user), pk=tag_pk)
    whose = Q() if project.shows_all_to(user) else Q(judgments__annotator=user)
    uses = Provision.objects.filter(whose, judgments__taggings__tag=tag).annotate(times=Count("pk"))
    kin = tags_visible(project, user).filter(Q(owner=tag.owner) | Q(in_codebook=True)).exclude(pk=tag.pk)
    changes: dict[str, tuple[type[tag_forms.TagForm], Callable[..., Any]]] = {
        "describe": (tag_forms.DescriptionForm, lambda **given: codebook.describe_tag(tag, **given)),
        "rename": (tag_forms.RenameForm, lambda **given: retagging.rename_tag(tag, user=user, **given)),
        "merge": (tag_forms.MergeForm, lambda **given: retagging.merge_tags([tag], user=user, **given)),
        "split": (tag_forms.SplitForm, lambda **given: retagging.split_tag(tag, user=user, **given)),
        "delete": (tag_forms.DeleteForm, lambda seen: retagging.delete_tag(tag, user, seen_with_uses=seen)),
    }
    forms: dict[str, Form] = {name: form(kin, tag, prefix=name) for name, (form, _) in changes.items()}
    if request.method == "POST":
        codebook.require_may_change(user, tag.owner_id)
        if (name := request.POST.get("change", "")) not in changes:
            raise InvalidInput(gettext("The form named no change."))
        forms[name] = form = changes[name][0](kin, tag, prefix=name, data=request.POST)
        if form.is_valid() and (done := _make_change(form, changes[name][1])):
            undoable = gettext("{done}. You can undo that under Changes.").format(done=done)
            messages.success(request, gettext("Saved.") if done == tag else undoable)
            return redirect("codebook", pk)
    context = {
        "project": project,
        "tag": tag,
        "ticked": cast(tag_forms.SplitForm, forms["split"]).ticked(),
        "forms": forms if codebook.may_change(user, tag.owner_id) else None,
        "page": page_of(request, uses.select_related("jurisdiction").in_order().outline(), USES_PER_PAGE),
    }
    return render(request, "annotation/tag_detail.html", context)


def _make_change(form: tag_forms.TagForm, change: Callable[..., Any]) -> Any:
    """None if it is refused, and the form then says why."""
    with shown_on(form):
        try:
            return change(**form.cleaned_data)
        except retagging.WouldReveal as question:
            cast(tag_forms.MoveForm, form).ask(str(question))
    return None


@page(Access.TAGGING, "POST")
def undo(request: HttpRequest, pk: int, change_pk: int) -> HttpResponse:
    user = user_of(request)
    change = get_object_or_404(changes_visible(project_or_404(user, pk), user), pk=change_pk)
    codebook.require_may_change(user, change.owner_id)
    change = retagging.undo_change(change, user)
    messages.success(request, gettext("Undone: {change}.").format(change=change))
    if change.left_alone:
        left_alone = gettext("Judgments that were decided anew since, and so stay as they are: {count:,}.")
        messages.info(request, left_alone.format(count=change.left_alone))
    return redirect("codebook", pk)
