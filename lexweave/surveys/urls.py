from django.urls import path

from lexweave.surveys.answering import urls as answering
from lexweave.surveys.api import cells as cells_api
from lexweave.surveys.api import drafts as drafts_api
from lexweave.surveys.api import periods as periods_api
from lexweave.surveys.api import questions as questions_api
from lexweave.surveys.api import server as server_api
from lexweave.surveys.api import surveys as api
from lexweave.surveys.api import workbooks as workbooks_api
from lexweave.surveys.maps import api as maps_api
from lexweave.surveys.maps import views as maps
from lexweave.surveys.proposers import urls as proposers
from lexweave.surveys.views import exports, questions, server, surveys, table, workbooks

SURVEY = "surveys/<int:pk>/"
QUESTION = f"{SURVEY}questions/<int:question_pk>/"
CELL = f"{SURVEY}cells/<int:cell_pk>/"

pages = [
    path("surveys/", surveys.survey_list, name="surveys"),
    path("surveys/new/", surveys.settings, name="new-survey"),
    path("surveys/import/", workbooks.import_survey, name="import-survey"),
    path("surveys/server/", server.settings, name="answer-server"),
    *proposers.pages,
    path(SURVEY, table.table, name="survey"),
    path(f"{SURVEY}settings/", surveys.settings, name="survey-settings"),
    path(f"{SURVEY}search/", surveys.search, name="search-survey"),
    path(f"{SURVEY}stop/", surveys.stop, name="stop-survey"),
    path(f"{SURVEY}report/", maps.report, name="survey-report"),
    path(f"{SURVEY}export/", exports.export, name="export-survey"),
    path(f"{SURVEY}delete/", surveys.delete, name="delete-survey"),
    path(f"{SURVEY}questions/new/", questions.add, name="new-question"),
    path(QUESTION, maps.question_page, name="question"),
    path(f"{QUESTION}figure/", maps.download_figure, name="question-figure"),
    path(f"{QUESTION}edit/", questions.edit, name="edit-question"),
    path(f"{QUESTION}retire/", questions.retire, name="retire-question"),
    path(f"{QUESTION}delete/", questions.delete, name="delete-question"),
    *answering.pages,
]

endpoints = [
    path("surveys/", api.Surveys.as_view()),
    path("surveys/import/", workbooks_api.WorkbookImport.as_view()),
    path("surveys/server/", server_api.Server.as_view()),
    *proposers.endpoints,
    path(SURVEY, api.OneSurvey.as_view()),
    path(f"{SURVEY}search/", api.SurveySearch.as_view()),
    path(f"{SURVEY}export/", api.SurveyExport.as_view()),
    path(f"{SURVEY}questions/", questions_api.Questions.as_view()),
    path(f"{SURVEY}questions/import/", questions_api.QuestionFile.as_view()),
    path(QUESTION, questions_api.OneQuestion.as_view()),
    path(f"{QUESTION}figure/", maps_api.Figure.as_view()),
    path(f"{SURVEY}cells/", cells_api.Cells.as_view()),
    path(f"{SURVEY}cells/import/", cells_api.AnswerFile.as_view()),
    path(CELL, cells_api.OneCell.as_view()),
    path(f"{CELL}decisions/", cells_api.Decisions.as_view()),
    path(f"{CELL}periods/", periods_api.Periods.as_view()),
    path(f"{CELL}draft/", drafts_api.OwnDraft.as_view()),
    *answering.endpoints,
]
