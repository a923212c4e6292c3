from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext

from lexweave.accounts.access import Access, page, user_of
from lexweave.pages.errors import shown_on
from lexweave.pages.forms import submitted
from lexweave.pages.paging import page_of
from lexweave.pages.revisions import RevisedForm, revision_of
from lexweave.prediction import withdrawing
from lexweave.prediction.cases import shown_of
from lexweave.prediction.in_force import statutes_of
from lexweave.prediction.models import Case
from lexweave.prediction.reading import paragraphs_of, passage_named
from lexweave.statutes.labels import Labels


@page(Access.RESULTS)
def case_detail(request: HttpRequest, pk: int) -> HttpResponse:
    case = get_object_or_404(Case, pk=pk)
    context = {
        "case": case,
        "statutes": statutes_of(case, case.statutes, Labels(case.statutes)),
        "paragraphs": paragraphs_of(case.fact, passage_named(request.GET.get("passage", ""), case.fact)),
        "may_withdraw": withdrawing.may_withdraw(user_of(request), case),
    }
    return render(request, "prediction/case.html", context)


@page(Access.RESULTS, "GET", "POST")
def withdraw(request: HttpRequest, pk: int) -> HttpResponse:
    case = get_object_or_404(Case, pk=pk)
    withdrawing.require_right_to_withdraw(user_of(request), case)
    form = RevisedForm(initial={"seen": revision_of(shown_of(case))}, **submitted(request))
    if form.is_valid():
        with shown_on(form):
            done = withdrawing.withdraw_case(case, user_of(request), form.cleaned_data["seen"])
            told = gettext("The case is withdrawn.")
            if done.twins:
                kept = "; ".join(f"{twin.key} ({twin.dataset})" for twin in done.twins)
                told += " " + gettext("The same facts can still be read in: {cases}.").format(cases=kept)
            messages.success(request, told)
            ids = urlencode([("id", copy.key) for copy in done.cases])
            return redirect(f"{reverse('withdrawals')}?{ids}")
    consequences = withdrawing.consequences_of_withdrawing(case)
    context = {
        "case": case,
        "form": form,
        "consequences": consequences,
        "advice": withdrawing.advice(consequences.versions),
    }
    return render(request, "prediction/withdraw.html", context)


@page(Access.RESULTS)
def withdrawal_list(request: HttpRequest) -> HttpResponse:
    withdrawals = withdrawing.withdrawals()
    if wanted := request.GET.getlist("id"):
        withdrawals = withdrawals.filter(key__in=wanted)
    shown = page_of(request, withdrawals)
    versions = {version for withdrawal in shown for version in withdrawal.versions.all()}
    context = {"page": shown, "filtered": bool(wanted), "versions": versions, "advice": withdrawing.advice(versions)}
    return render(request, "prediction/withdrawals.html", context)
