from django.urls import path

from lexweave.statutes.api import amendments as amendments_api
from lexweave.statutes.api import briefs as briefs_api
from lexweave.statutes.api import correcting as correcting_api
from lexweave.statutes.api import importing as importing_api
from lexweave.statutes.api import library as api
from lexweave.statutes.api import naming as naming_api
from lexweave.statutes.api import saved_searches as saved_searches_api
from lexweave.statutes.api import searching as searching_api
from lexweave.statutes.api import sources as sources_api
from lexweave.statutes.views import (
    amendments,
    briefs,
    correcting,
    importing,
    library,
    naming,
    saved_searches,
    searching,
    sources,
    timeline,
)

pages = [
    path("codes/", library.jurisdiction_list, name="jurisdictions"),
    path("codes/import/", importing.import_code, name="import-code"),
    path("codes/<int:pk>/", library.jurisdiction_detail, name="jurisdiction"),
    path("codes/<int:pk>/export/", library.download_code, name="export-code"),
    path("codes/<int:pk>/delete/", library.delete, name="delete-jurisdiction"),
    path("codes/<int:pk>/names/", naming.name_jurisdiction, name="name-jurisdiction"),
    path("codes/<int:pk>/names/<int:code_pk>/", naming.name_code, name="name-code"),
    path("codes/<int:pk>/picker/", library.picker_top, name="picker-top"),
    path("provisions/<int:pk>/", library.provision_detail, name="provision"),
    path("provisions/<int:pk>/children/", library.provision_children),
    path("provisions/<int:pk>/picker/", library.picker_children, name="picker-children"),
    path("provisions/<int:pk>/heading/", library.heading, name="correct-heading"),
    path("codes/import/<int:preview_pk>/", importing.preview_detail, name="preview"),
    path("codes/import/<int:preview_pk>/delete/", importing.discard, name="discard-preview"),
    path("codes/import/<int:preview_pk>/tree/", correcting.preview_tree, name="preview-tree"),
    path("codes/import/<int:preview_pk>/take-back/", correcting.take_back_in_preview, name="take-back-in-preview"),
    path("codes/import/corrections/", correcting.kept_list, name="kept-corrections"),
    path(
        "codes/import/corrections/<int:correction_pk>/delete/", correcting.take_back_kept, name="take-back-correction"
    ),
    path("codes/import/paste/", sources.paste_provision, name="paste-provision"),
    path("codes/sources/<int:source_pk>/", sources.source_file, name="source-file"),
    path("codes/editions/<int:edition_pk>/", amendments.edition_detail, name="edition"),
    path("codes/editions/<int:edition_pk>/date/", amendments.correct_date, name="correct-date"),
    path("provisions/<int:pk>/timeline/", timeline.timeline, name="timeline"),
    path("search/", searching.search_page, name="search"),
    path("search/saved/", saved_searches.search_list, name="saved-searches"),
    path("search/saved/new/", saved_searches.save, name="save-search"),
    path("search/saved/<int:pk>/", saved_searches.search_detail, name="saved-search"),
    path("search/saved/<int:pk>/run/", saved_searches.run_again, name="run-saved-search"),
    path("search/saved/<int:pk>/settings/", saved_searches.change, name="change-saved-search"),
    path("search/saved/<int:pk>/delete/", saved_searches.delete, name="delete-saved-search"),
    path("search/saved/<int:pk>/export/", saved_searches.download_log, name="export-saved-search"),
    path("citations/", briefs.check_citations, name="check-citations"),
]

endpoints = [
    path("imports/codes/", importing_api.CodeImport.as_view()),
    path("jurisdictions/", api.Jurisdictions.as_view()),
    path("jurisdictions/<int:pk>/", api.OneJurisdiction.as_view()),
    path("jurisdictions/<int:pk>/export/", api.CodeExport.as_view()),
    path("jurisdictions/<int:pk>/names/", naming_api.Names.as_view()),
    path("jurisdictions/<int:pk>/names/codes/<int:code_pk>/", naming_api.CodeNames.as_view()),
    path("provisions/", api.Provisions.as_view()),
    path("provisions/<int:pk>/", api.OneProvision.as_view()),
    path("provisions/<int:pk>/children/", api.Children.as_view()),
    path("provisions/<int:pk>/subtree/", api.Subtree.as_view()),
    path("imports/codes/<int:preview_pk>/", importing_api.OnePreview.as_view()),
    path("imports/codes/<int:preview_pk>/tree/", correcting_api.FoundTree.as_view()),
    path("imports/codes/<int:preview_pk>/corrections/", correcting_api.Correct.as_view()),
    path("imports/codes/<int:preview_pk>/take-back/", correcting_api.TakeBackInPreview.as_view()),
    path("imports/corrections/", correcting_api.KeptCorrections.as_view()),
    path("imports/corrections/<int:correction_pk>/", correcting_api.OneKeptCorrection.as_view()),
    path("imports/provisions/", sources_api.PasteProvision.as_view()),
    path("sources/<int:source_pk>/", sources_api.OneSourceFile.as_view()),
    path("jurisdictions/<int:pk>/levels/", api.Shape.as_view()),
    path("jurisdictions/<int:pk>/editions/", amendments_api.Editions.as_view()),
    path("editions/<int:edition_pk>/amendments/", amendments_api.Amendments.as_view()),
    path("editions/<int:edition_pk>/date/", amendments_api.EditionDate.as_view()),
    path("provisions/<int:pk>/timeline/", amendments_api.Timeline.as_view()),
    path("provisions/<int:pk>/references/", api.References.as_view()),
    path("provisions/<int:pk>/heading/", api.StandInHeading.as_view()),
    path("search/", searching_api.Search.as_view()),
    path("search/saved/", saved_searches_api.SavedSearches.as_view()),
    path("search/saved/<int:pk>/", saved_searches_api.OneSavedSearch.as_view()),
    path("search/saved/<int:pk>/runs/", saved_searches_api.Runs.as_view()),
    path("search/saved/<int:pk>/runs/<int:number>/hits/", saved_searches_api.Hits.as_view()),
    path("search/saved/<int:pk>/export/", saved_searches_api.Log.as_view()),
    path("citation/", searching_api.Cited.as_view()),
    path("citations/", briefs_api.CitationCheck.as_view()),
    path("label/", api.Label.as_view()),
]
