from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy

from lexweave.accounts.access import Access, page
from lexweave.jobs import launching
from lexweave.jobs.models import Job, Status, Worker
from lexweave.pages.paging import page_of

CURVE_TITLES = {"loss": gettext_lazy("Training loss per case"), "validation_f1": gettext_lazy("Validation micro-F1")}


@page(Access.ADMIN)
def job_list(request: HttpRequest) -> HttpResponse:
    context = {
        "page": page_of(request, Job.objects.listed().select_related("created_by").defer("params", "result")),
        "workers": Worker.objects.alive(),
        "unserved": Worker.objects.unserved_queues(),
        "busy": Job.objects.listed().unfinished().exists(),
    }
    return render(request, "jobs/list.html", context)


@page(Access.ADMIN)
def job_detail(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(Job.objects.listed().defer("params", "result"), pk=pk)
    # A short job that is one step of a longer task leads straight on to its result.
    if "open" in request.GET and job.status == Status.DONE and job.result_url:
        is_polling = "HX-Request" in request.headers
        return HttpResponse(headers={"HX-Redirect": job.result_url}) if is_polling else redirect(job.result_url)
    context = {
        "job": job,
        "curves": [(CURVE_TITLES.get(name, name), points) for name, points in job.curves().items()],
    }
    return render(request, "jobs/detail.html", context)


@page(Access.ADMIN, "POST")
def cancel_job(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(Job.objects.listed(), pk=pk)
    launching.cancel(job)
    return redirect(job)
