from django.urls import path

from lexweave.prediction.api import cases as cases_api
from lexweave.prediction.api import comparisons as comparisons_api
from lexweave.prediction.api import datasets as datasets_api
from lexweave.prediction.api import predictions as predictions_api
from lexweave.prediction.api import versions as versions_api
from lexweave.prediction.views import batches, cases, comparisons, correlations, datasets, queries, versions

pages = [
    path("datasets/", datasets.dataset_list, name="datasets"),
    path("datasets/import/", datasets.import_cases, name="import-cases"),
    path("datasets/<int:pk>/", datasets.dataset_detail, name="dataset"),
    path("datasets/<int:pk>/export/", datasets.download_cases, name="export-cases"),
    path("datasets/<int:pk>/delete/", datasets.delete, name="delete-dataset"),
    path("datasets/<int:pk>/correlations/", correlations.explorer, name="correlations"),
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
    path("predict/", queries.predict, name="predict"),
    path("predict/<int:pk>/", queries.query_detail, name="query"),
    path("predict/<int:pk>/delete/", queries.delete_query, name="delete-query"),
    path("batches/", batches.batch_list, name="batches"),
    path("batches/<int:pk>/", batches.batch_detail, name="batch"),
    path("batches/<int:pk>/export/", batches.download, name="export-batch"),
    path("batches/<int:pk>/delete/", batches.delete, name="delete-batch"),
]

endpoints = [
    path("imports/cases/", datasets_api.CaseImport.as_view()),
    path("imports/models/", versions_api.ModelImport.as_view()),
    path("datasets/", datasets_api.Datasets.as_view()),
    path("datasets/<int:pk>/", datasets_api.OneDataset.as_view()),
    path("datasets/<int:pk>/cases/", cases_api.Cases.as_view()),
    path("datasets/<int:pk>/export/", datasets_api.CaseExport.as_view()),
    path("datasets/<int:pk>/correlations/", datasets_api.Correlations.as_view()),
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
    path("predictions/", predictions_api.Predictions.as_view()),
    path("batches/", predictions_api.Batches.as_view()),
    path("batches/<int:pk>/", predictions_api.OneBatch.as_view()),
    path("batches/<int:pk>/export/", predictions_api.BatchExport.as_view()),
]
