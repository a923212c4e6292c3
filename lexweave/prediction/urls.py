from django.urls import path

from lexweave.prediction import asking_urls
from lexweave.prediction.api import case_search as case_search_api
from lexweave.prediction.api import cases as cases_api
from lexweave.prediction.api import comparisons as comparisons_api
from lexweave.prediction.api import datasets as datasets_api
from lexweave.prediction.api import versions as versions_api
from lexweave.prediction.views import case_search, cases, comparisons, correlations, datasets, versions

pages = [
    path("datasets/", datasets.dataset_list, name="datasets"),
    path("datasets/import/", datasets.import_cases, name="import-cases"),
    path("datasets/<int:pk>/", datasets.dataset_detail, name="dataset"),
    path("datasets/<int:pk>/export/", datasets.download_cases, name="export-cases"),
    path("datasets/<int:pk>/delete/", datasets.delete, name="delete-dataset"),
    path("datasets/<int:pk>/correlations/", correlations.explorer, name="correlations"),
    path("cases/search/", case_search.search, name="case-search"),
    path("cases/<int:pk>/", cases.case_detail, name="case"),
    path("cases/<int:pk>/withdraw/", cases.withdraw, name="withdraw-case"),
    path("cases/withdrawn/", cases.withdrawal_list, name="withdrawals"),
    path("models/", versions.model_list, name="models"),
    path("models/train/", versions.train, name="train"),
    path("models/import/", versions.import_model, name="import-model"),
    path("models/<int:pk>/", versions.model_detail, name="model"),
    path("models/<int:pk>/delete/", versions.delete, name="delete-model"),
    path("models/<int:pk>/versions/<int:number>/promote/", versions.promote, name="promote"),
    path("models/<int:pk>/versions/<int:number>/export/", versions.download, name="export-model"),
    path("models/<int:pk>/versions/<int:number>/delete/", versions.delete_version, name="delete-version"),
    path("comparisons/new/", comparisons.new_comparison, name="new-comparison"),
    path("comparisons/<int:pk>/", comparisons.comparison_detail, name="comparison"),
    path("comparisons/<int:pk>/cancel/", comparisons.cancel, name="cancel-comparison"),
    path("comparisons/<int:pk>/trials/<int:trial_pk>/", comparisons.trial_detail, name="trial"),
    *asking_urls.pages,
]

endpoints = [
    path("imports/cases/", datasets_api.CaseImport.as_view()),
    path("imports/models/", versions_api.ModelImport.as_view()),
    path("datasets/", datasets_api.Datasets.as_view()),
    path("datasets/<int:pk>/", datasets_api.OneDataset.as_view()),
    path("datasets/<int:pk>/cases/", cases_api.Cases.as_view()),
    path("datasets/<int:pk>/export/", datasets_api.CaseExport.as_view()),
    path("datasets/<int:pk>/correlations/", datasets_api.Correlations.as_view()),
    path("cases/search/", case_search_api.CaseSearch.as_view()),
    path("cases/<int:pk>/", cases_api.OneCase.as_view()),
    path("cases/<int:pk>/withdraw/", cases_api.CaseWithdrawal.as_view()),
    path("cases/withdrawn/", cases_api.Withdrawals.as_view()),
    path("models/", versions_api.Models.as_view()),
    path("models/<int:pk>/", versions_api.OneModel.as_view()),
    path("models/<int:pk>/versions/", versions_api.Versions.as_view()),
    path("models/<int:pk>/versions/<int:number>/", versions_api.OneVersion.as_view()),
    path("models/<int:pk>/versions/<int:number>/promote/", versions_api.Promotion.as_view()),
    path("models/<int:pk>/versions/<int:number>/export/", versions_api.ModelExport.as_view()),
    path("comparisons/", comparisons_api.Comparisons.as_view()),
    path("comparisons/<int:pk>/", comparisons_api.OneComparison.as_view()),
    path("comparisons/<int:pk>/cancel/", comparisons_api.ComparisonCancel.as_view()),
    path("comparisons/<int:pk>/trials/<int:trial_pk>/", comparisons_api.OneTrial.as_view()),
    *asking_urls.endpoints,
]
