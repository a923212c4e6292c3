from django.urls import path

from lexweave.alignment.api import borrowing as borrowing_api
from lexweave.alignment.api import comparisons as contests_api
from lexweave.alignment.api import correspondence as tables_api
from lexweave.alignment.api import counterparts as counterparts_api
from lexweave.alignment.api import runs as api
from lexweave.alignment.api import subjects as subjects_api
from lexweave.alignment.views import (
    borrowing,
    clusters,
    comparisons,
    correspondence,
    counterparts,
    launching,
    nearest,
    runs,
    subjects,
)

RUN = "alignments/<int:pk>/"
CLUSTER = f"{RUN}clusters/<int:number>/"
CONTEST = "alignments/comparisons/<int:contest_pk>/"
TABLE = "correspondences/<int:pk>/"
COLUMN = f"{TABLE}columns/<int:column_pk>/"
CELL = f"{COLUMN}sections/<int:provision_pk>/"
BORROWING = "borrowings/<int:pk>/"

pages = [
    path("alignments/", runs.run_list, name="alignments"),
    path("alignments/new/", launching.new_run, name="new-alignment"),
    path("projects/suggest/", launching.suggest, name="suggest"),
    path(RUN, runs.run_detail, name="alignment"),
    path(f"{RUN}strips/", runs.run_strips, name="alignment-strips"),
    path(f"{RUN}scores/", runs.run_scores, name="alignment-scores"),
    path(f"{RUN}topics/", runs.run_topics, name="alignment-topics"),
    path(f"{RUN}changes/", runs.run_changes, name="alignment-changes"),
    path(f"{RUN}export/", runs.download_run, name="export-alignment"),
    path(f"{RUN}repeat/", launching.repeat, name="repeat-alignment"),
    path(f"{RUN}delete/", runs.delete, name="delete-alignment"),
    path(CLUSTER, clusters.cluster_detail, name="cluster"),
    path(f"{CLUSTER}side-by-side/", clusters.side_by_side, name="side-by-side"),
    path(f"{CLUSTER}adopt/", clusters.adopt, name="adopt-cluster"),
    path("alignments/comparisons/new/", comparisons.new_contest, name="new-contest"),
    path(CONTEST, comparisons.contest_detail, name="contest"),
    path(f"{CONTEST}cancel/", comparisons.cancel_rest, name="cancel-contest"),
    path("alignments/counterparts/new/", counterparts.find, name="find-counterparts"),
    path("provisions/<int:pk>/counterparts/<int:provision_pk>/", counterparts.compare, name="redline"),
    path("provisions/<int:pk>/counterparts/nearest/", nearest.table, name="nearest"),
    path("provisions/<int:pk>/counterparts/nearest/row/", nearest.row, name="nearest-row"),
    path(f"{CLUSTER}correct/", subjects.correct_subject, name="correct-subject"),
    path(f"{CLUSTER}export/", subjects.download_subject, name="export-subject"),
    path(f"{RUN}corrections/", subjects.corrections, name="alignment-corrections"),
    path(f"{RUN}provisions/<int:provision_pk>/", subjects.add_to_subject, name="add-to-subject"),
    path("correspondences/", correspondence.table_list, name="correspondences"),
    path("correspondences/new/", correspondence.new_table, name="new-correspondence"),
    path(TABLE, correspondence.table_detail, name="correspondence"),
    path(f"{TABLE}export/", correspondence.download_table, name="export-correspondence"),
    path(f"{TABLE}repeat/", correspondence.rematch, name="rematch-correspondence"),
    path(f"{TABLE}delete/", correspondence.delete, name="delete-correspondence"),
    path(COLUMN, correspondence.ribbons, name="correspondence-ribbons"),
    path(CELL, correspondence.cell, name="correspondence-cell"),
    path("borrowings/", borrowing.search_list, name="borrowings"),
    path(BORROWING, borrowing.ranked, name="borrowing"),
    path(f"{BORROWING}matrix/", borrowing.matrix, name="borrowing-matrix"),
    path(f"{BORROWING}families/", borrowing.families, name="borrowing-families"),
    path(f"{BORROWING}families/<int:number>/", borrowing.family, name="borrowing-family"),
    path(f"{BORROWING}pairs/<int:pair_pk>/", borrowing.shared_text, name="shared-text"),
    path(f"{BORROWING}export/", borrowing.download_search, name="export-borrowing"),
    path(f"{BORROWING}repeat/", borrowing.search_again, name="repeat-borrowing"),
    path(f"{BORROWING}delete/", borrowing.delete, name="delete-borrowing"),
]

endpoints = [
    path("alignments/", api.Alignments.as_view()),
    path("projects/<int:pk>/suggest/", api.Suggest.as_view()),
    path(RUN, api.OneAlignment.as_view()),
    path(f"{RUN}clusters/", api.Clusters.as_view()),
    path(f"{CLUSTER}members/", api.Members.as_view()),
    path(f"{CLUSTER}adopt/", api.Adopt.as_view()),
    path(f"{RUN}changes/", api.ChangedProvisions.as_view()),
    path(f"{RUN}scores/", api.Scores.as_view()),
    path(f"{RUN}export/", api.AlignmentExport.as_view()),
    path(f"{RUN}repeat/", api.Repeat.as_view()),
    path("alignments/comparisons/", contests_api.Contests.as_view()),
    path(CONTEST, contests_api.OneContest.as_view()),
    path("counterparts/", counterparts_api.AllCounterparts.as_view()),
    path("provisions/<int:pk>/counterparts/", counterparts_api.OfProvision.as_view()),
    path("provisions/<int:pk>/counterparts/nearest/", counterparts_api.OnDemand.as_view()),
    path("provisions/<int:pk>/counterparts/<int:provision_pk>/", counterparts_api.Redline.as_view()),
    path(CLUSTER, subjects_api.OneSubject.as_view()),
    path(f"{CLUSTER}correct/", subjects_api.CorrectSubject.as_view()),
    path(f"{CLUSTER}export/", subjects_api.SubjectExport.as_view()),
    path(f"{RUN}corrections/", subjects_api.Corrections.as_view()),
    path("provisions/<int:pk>/subjects/", subjects_api.SubjectsOfProvision.as_view()),
    path("correspondences/", tables_api.Tables.as_view()),
    path(TABLE, tables_api.OneTable.as_view()),
    path(f"{TABLE}export/", tables_api.TableExport.as_view()),
    path(f"{TABLE}repeat/", tables_api.Rematch.as_view()),
    path(CELL, tables_api.TableCell.as_view()),
    path("borrowings/", borrowing_api.Borrowings.as_view()),
    path(BORROWING, borrowing_api.OneBorrowing.as_view()),
    path(f"{BORROWING}export/", borrowing_api.BorrowingExport.as_view()),
]
