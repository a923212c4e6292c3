"""Where analysts ask a model."""

from django.urls import path

from lexweave.prediction.api import predictions as predictions_api
from lexweave.prediction.views import batches, queries

pages = [
    path("predict/", queries.predict, name="predict"),
    path("predict/<int:pk>/", queries.query_detail, name="query"),
    path("predict/<int:pk>/memo/", queries.download_memo, name="export-memo"),
    path("predict/<int:pk>/delete/", queries.delete_query, name="delete-query"),
    path("batches/", batches.batch_list, name="batches"),
    path("batches/<int:pk>/", batches.batch_detail, name="batch"),
    path("batches/<int:pk>/export/", batches.download, name="export-batch"),
    path("batches/<int:pk>/delete/", batches.delete, name="delete-batch"),
]

endpoints = [
    path("predictions/", predictions_api.Predictions.as_view()),
    path("predictions/memo/", predictions_api.Memo.as_view()),
    path("batches/", predictions_api.Batches.as_view()),
    path("batches/<int:pk>/", predictions_api.OneBatch.as_view()),
    path("batches/<int:pk>/export/", predictions_api.BatchExport.as_view()),
]
