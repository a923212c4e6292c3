from django.contrib.auth.decorators import login_not_required
from django.urls import include, path
from django.views.i18n import JavaScriptCatalog, set_language
from drf_spectacular.views import SpectacularAPIView

from lexweave.accounts import urls as accounts
from lexweave.alignment import urls as alignment
from lexweave.annotation import urls as annotation
from lexweave.jobs import urls as jobs
from lexweave.platform import api, views
from lexweave.prediction import urls as prediction
from lexweave.publishing import urls as publishing
from lexweave.retrieval import urls as retrieval
from lexweave.screening import urls as screening
from lexweave.statutes import urls as statutes
from lexweave.surveys import urls as surveys
from lexweave.surveys.coding import urls as coding

APPS = (accounts, jobs, statutes, retrieval, annotation, screening, prediction, alignment, surveys, coding, publishing)

urlpatterns = [
    path("", views.home, name="home"),
    path("healthz", views.health),
    path("language/", login_not_required(set_language), name="language"),
    path("language/catalog.js", JavaScriptCatalog.as_view(packages=["lexweave.pages"]), name="catalog"),
    path("sample/remove/", views.remove_sample, name="remove-sample"),
    path("status/", views.site_status, name="status"),
    path("audit/", views.audit_log, name="audit"),
    path("api/v1/status/", api.SiteStatus.as_view()),
    path("api/v1/audit/", api.AuditLog.as_view()),
    path("api/v1/schema/", SpectacularAPIView.as_view(renderer_classes=views.SCHEMA_RENDERERS), name="schema"),
    *(path("", include(app.pages)) for app in APPS),
    *(path("api/v1/", include(app.endpoints)) for app in APPS),
]

handler403 = "lexweave.pages.errors.forbidden"
handler404 = "lexweave.pages.errors.not_found"
handler500 = "lexweave.pages.errors.server_error"
