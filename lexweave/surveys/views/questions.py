from dataclasses import replace

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext

from lexweave.accounts.access import Access, page, user_of
from lexweave.formats.surveys import read_questions
from lexweave.pages.errors import shown_on
from lexweave.pages.forms import submitted, uploaded
from lexweave.pages.revisions import require_unchanged
from lexweave.surveys.cells.history import changing
from lexweave.surveys.evidence.orders import launch_search, learn_from
from lexweave.surveys.forms import QuestionFileForm
from lexweave.surveys.models import Question, Survey
from lexweave.surveys.questions import (
    add_question,
    change_question,
    delete_question,
    import_questions,
    question_revision,
    question_shown,
    retire_question,
)
from lexweave.surveys.questions.forms import MappingForm, QuestionChangeForm, QuestionForm


def question_or_404(pk: int, question_pk: int) -> Question:
    return get_object_or_404(Question.objects.select_related("survey"), survey=pk, pk=question_pk)


@page(Access.RESULTS, "GET", "POST")
def add(request: HttpRequest, pk: int) -> HttpResponse:
    survey = get_object_or_404(Survey, pk=pk)
    user = user_of(request)
    is_upload = "upload" in request.POST
    form = QuestionForm(survey, **({} if is_upload else submitted(request)))
    upload = QuestionFileForm(**(submitted(request) if is_upload else {}))
    if form.is_valid():
        with shown_on(form):
            row = form.row(taken=list(survey.questions.values_list("key", flat=True)))
            launch_search(survey, user, [add_question(survey, row)])
            return redirect(survey)
    if upload.is_valid():
        with shown_on(upload):
            counts = import_questions(survey, read_questions(uploaded(upload.cleaned_data["file"])), user)
            launch_search(survey, user)
            messages.success(request, gettext("Questions: {counts}.").format(counts=counts))
            return redirect(survey)
    return render(request, "surveys/add_question.html", {"survey": survey, "form": form, "upload": upload})


@page(Access.RESULTS, "GET", "POST")
def edit(request: HttpRequest, pk: int, question_pk: int) -> HttpResponse:
    question = question_or_404(pk, question_pk)
    form = QuestionChangeForm(question, **submitted(request))
    mapping = None
    if form.is_valid():
        changed = None
        # Under the lock, so that no answer is mapped which the editor was not shown.
        with shown_on(form), changing(pk):
            question = question_or_404(pk, question_pk)
            require_unchanged(form.cleaned_data["seen"], question_shown(question))
            row = form.row()
            step = MappingForm(question, row, request.POST)
            if not step.is_needed:
                pressed = request.POST.get("answers")
                same_meaning = pressed == "keep" if pressed else form.cleaned_data["same_meaning"]
                row = replace(row, same_meaning=same_meaning)
                changed = change_question(question, row, user_of(request))
            else:
                # It stays on the page if a value in it is refused.
                mapping = step
                if step.is_confirmed:
                    changed = change_question(question, step.confirmed_row(), user_of(request))
        if changed:
            learn_from(changed, user_of(request))
            return redirect(changed)
    context = {
        "survey": question.survey,
        "question": question,
        "form": form,
        "mapping": mapping,
        "seen": question_revision(question),
    }
    return render(request, "surveys/edit_question.html", context)


@page(Access.RESULTS, "POST")
def retire(request: HttpRequest, pk: int, question_pk: int) -> HttpResponse:
    retire_question(question_or_404(pk, question_pk), "restore" not in request.POST, request.POST.get("seen"))
    return redirect("survey", pk)


@page(Access.RESULTS, "POST")
def delete(request: HttpRequest, pk: int, question_pk: int) -> HttpResponse:
    delete_question(question_or_404(pk, question_pk), user_of(request), request.POST.get("seen"))
    return redirect("survey", pk)
