from django.contrib import messages
from django.db.models import F
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext

from lexweave.accounts.access import Access, page, user_of
from lexweave.jobs.launching import launch
from lexweave.pages.errors import shown_on
from lexweave.pages.forms import submitted
from lexweave.pages.revisions import revision_of
from lexweave.prediction import transfer, versions
from lexweave.prediction.forms.versions import ModelImportForm, TrainingForm
from lexweave.prediction.models import Comparison, Dataset, NamedModel, Version
from lexweave.prediction.training import choices_of, training_order
from lexweave.statutes.models import Jurisdiction


@page(Access.RESULTS)
def model_list(request: HttpRequest) -> HttpResponse:
    context = {
        "models": NamedModel.objects.select_related("serving"),
        "with_withdrawn": set(Version.objects.exclude(withdrawals=None).values_list("model", flat=True)),
        "comparisons": Comparison.objects.select_related("dataset")[:20],
    }
    return render(request, "prediction/models.html", context)


@page(Access.RESULTS)
def model_detail(request: HttpRequest, pk: int) -> HttpResponse:
    model = get_object_or_404(NamedModel, pk=pk)
    context = {
        "model": model,
        "versions": model.versions.prefetch_related("withdrawals"),
        "successor": versions.successor(model),
        "revision": revision_of(versions.shown_of_model(model)),
    }
    return render(request, "prediction/model.html", context)


@page(Access.ADMIN, "GET", "POST")
def train(request: HttpRequest) -> HttpResponse:
    earlier = Version.objects.filter(model__name=request.GET.get("name"), model__serving=F("pk")).first()
    form = TrainingForm(initial=(choices_of(earlier) if earlier else {}) | request.GET.dict(), **submitted(request))
    if form.is_valid():
        with shown_on(form):
            return redirect(launch(training_order(**form.cleaned_data), user_of(request)))
    context = {"form": form, "any_dataset": Dataset.objects.exists(), "any_law": Jurisdiction.objects.exists()}
    return render(request, "prediction/train.html", context)


@page(Access.ADMIN, "POST")
def promote(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    version = versions.promote(get_object_or_404(Version, model=pk, number=number), request.POST.get("seen"))
    messages.success(request, gettext("{version} now serves.").format(version=version))
    return redirect(version.model)


@page(Access.RESULTS)
def download(request: HttpRequest, pk: int, number: int) -> FileResponse:
    return transfer.download(get_object_or_404(Version, model=pk, number=number))


@page(Access.ADMIN, "GET", "POST")
def import_model(request: HttpRequest) -> HttpResponse:
    form = ModelImportForm(**submitted(request))
    if form.is_valid():
        return redirect(launch(transfer.model_import_order(**form.cleaned_data), user_of(request)))
    return render(request, "prediction/import_model.html", {"form": form})


@page(Access.ADMIN, "POST")
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    versions.delete_model(get_object_or_404(NamedModel, pk=pk), request.POST.get("seen"))
    messages.success(request, gettext("The model is deleted."))
    return redirect("models")


@page(Access.ADMIN, "POST")
def delete_version(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    version = get_object_or_404(Version.objects.select_related("model"), model=pk, number=number)
    if serving := versions.delete_version(version, request.POST.get("seen")):
        told = gettext("Version {deleted} is deleted. Version {serving} serves.")
        messages.success(request, told.format(deleted=number, serving=serving.number))
        return redirect(serving.model)
    messages.success(request, gettext("The model is deleted."))
    return redirect("models")
