from django.urls import path

from lexweave.alignment.api import contests as contests_api
from lexweave.alignment.api import counterparts as counterparts_api
from lexweave.alignment.api import runs as api
from lexweave.alignment.views import clusters, contests, counterparts, launching, nearest, runs

RUN = "alignments/<int:pk>/"
CLUSTER = f"{RUN}clusters/<int:number>/"
CONTEST = "alignments/comparisons/<int:contest_pk>/"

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
    path("alignments/comparisons/new/", contests.new_contest, name="new-contest"),
    path(CONTEST, contests.contest_detail, name="contest"),
    path(f"{CONTEST}cancel/", contests.cancel_rest, name="cancel-contest"),
    path("alignments/counterparts/new/", counterparts.find, name="find-counterparts"),
    path("provisions/<int:pk>/counterparts/<int:provision_pk>/", counterparts.compare, name="redline"),
    path("provisions/<int:pk>/counterparts/nearest/", nearest.table, name="nearest"),
    path("provisions/<int:pk>/counterparts/nearest/row/", nearest.row, name="nearest-row"),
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
]
