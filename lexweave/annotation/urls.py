from django.urls import include, path

from lexweave.annotation.api import exchange as exchange_api
from lexweave.annotation.api import judgments, links, ranges, tags
from lexweave.annotation.api import projects as projects_api
from lexweave.annotation.api import results as results_api
from lexweave.annotation.importing import Kind
from lexweave.annotation.views import codebook, exchange, finding, linking, projects, results, searching, workbench

_project_pages = [
    path("", projects.project_detail, name="project"),
    path("settings/", projects.project_settings, name="project-settings"),
    path("delete/", projects.delete, name="delete-project"),
    path("assign/", projects.assignments, name="assignments"),
    path("assign/delete/", projects.delete_assignments, name="delete-assignments"),
    path("tag/", workbench.resume, name="resume-tagging"),
    path("tag/<int:provision_pk>/", workbench.tag, name="tag"),
    path("tag/<int:provision_pk>/children/", workbench.children),
    path("tag/<int:provision_pk>/ahead/", workbench.ahead),
    path("amended/", projects.amended, name="amended"),
    path("link/", linking.side_by_side, name="linking"),
    path("tags/", codebook.tag_list, name="codebook"),
    path("tags/<int:tag_pk>/", codebook.tag_detail, name="tag-detail"),
    path("tag-changes/<int:change_pk>/undo/", codebook.undo, name="undo-tag-change"),
    path("agreement/", results.agreement, name="agreement"),
    path("adjudication/", results.overlap_list, name="overlaps"),
    path("adjudication/unanimous/", results.accept_unanimous, name="accept-unanimous"),
    path("adjudication/<int:provision_pk>/", results.adjudicate, name="adjudicate"),
    path("export/", exchange.export, name="export-tags"),
    path("tags/export/", exchange.download_codebook, name="export-codebook"),
    path("links/", linking.my_links, name="my-links"),
    path("links/export/", exchange.download_links, name="export-links"),
]

pages = [
    path("projects/", projects.project_list, name="projects"),
    path("search/tag/", searching.tag_results, name="tag-results"),
    path("find/tag/", finding.tag_hits, name="tag-hits"),
    path("search/tag/undo/", searching.undo, name="undo-tag-results"),
    path("projects/new/", projects.project_settings, name="new-project"),
    path("projects/import/tags/", exchange.import_file, {"kind": Kind.TAGS}, name="import-tags"),
    path("projects/import/links/", exchange.import_file, {"kind": Kind.LINKS}, name="import-links"),
    path("projects/import/codebook/", exchange.import_file, {"kind": Kind.CODEBOOK}, name="import-codebook"),
    path("projects/<int:pk>/", include(_project_pages)),
]

_project_endpoints = [
    path("", projects_api.OneProject.as_view(), name="project-endpoint"),
    path("assignments/", projects_api.Assignments.as_view()),
    path("assignments/<int:assignment_pk>/", projects_api.OneAssignment.as_view()),
    path("progress/", projects_api.Progress.as_view()),
    path("judgments/", ranges.OwnJudgments.as_view()),
    path("judgments/add/", ranges.OwnAdditions.as_view()),
    path("amended/", judgments.Outdated.as_view()),
    path("judgments/range/", ranges.OwnRange.as_view()),
    path("judgments/<int:provision_pk>/", judgments.OwnJudgment.as_view(), name="judgment"),
    path("judgments/<int:provision_pk>/history/", judgments.OwnHistory.as_view()),
    path("provisions/<int:provision_pk>/judgments/", judgments.EveryonesJudgments.as_view()),
    path("suggestions/", judgments.Suggestions.as_view()),
    path("links/", links.Links.as_view()),
    path("links/state/", links.LinkState.as_view()),
    path("links/<int:link_pk>/", links.OneLink.as_view()),
    path("tags/", tags.Tags.as_view()),
    path("tags/<int:tag_pk>/", tags.OneTag.as_view()),
    path("tags/<int:tag_pk>/merge/", tags.Merge.as_view()),
    path("tags/<int:tag_pk>/split/", tags.Split.as_view()),
    path("tag-changes/", tags.Changes.as_view()),
    path("tag-changes/<int:change_pk>/undo/", tags.Undo.as_view()),
    path("agreement/", results_api.PairAgreement.as_view()),
    path("tags/agreement/", results_api.TagAgreement.as_view()),
    path("links/agreement/", results_api.LinkAgreement.as_view()),
    path("adjudication/", results_api.Overlaps.as_view()),
    path("adjudication/unanimous/", results_api.AcceptUnanimous.as_view()),
    path("adjudication/<int:provision_pk>/", results_api.Verdict.as_view()),
    path("export/", exchange_api.TagExport.as_view()),
    path("tags/export/", exchange_api.CodebookExport.as_view()),
    path("links/export/", exchange_api.LinkExport.as_view()),
]

endpoints = [
    path("imports/tags/", exchange_api.TagImport.as_view()),
    path("imports/links/", exchange_api.LinkImport.as_view()),
    path("imports/codebook/", exchange_api.CodebookImport.as_view()),
    path("projects/", projects_api.Projects.as_view()),
    path("projects/<int:pk>/", include(_project_endpoints)),
]
