from collections.abc import Sequence
from datetime import date
from typing import Any, TypeVar

from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint, user_of
from lexweave.accounts.models import name_key
from lexweave.formats.surveys import MAX_OPTIONS, read_answers
from lexweave.pages import serializers as fields
from lexweave.pages.forms import uploaded
from lexweave.statutes.models import Jurisdiction
from lexweave.surveys.api.dates import AsOfFilter, DatesSerializer, StepDatesSerializer
from lexweave.surveys.api.questions import CountsSerializer, FileSerializer
from lexweave.surveys.api.sources import OutsideSerializer, evidence_sent
from lexweave.surveys.cells.citing import MAX_CITED, Outside, with_choosers
from lexweave.surveys.cells.deciding import decide
from lexweave.surveys.cells.grid import STATES, Grid
from lexweave.surveys.cells.progress import Progress
from lexweave.surveys.dates.dating import day_within
from lexweave.surveys.evidence.orders import learn_from
from lexweave.surveys.importing import import_answers
from lexweave.surveys.models import REVIEWERS_ACTIONS, Action, Cause, Cell, Chooser, Question, Survey
from lexweave.surveys.views.lookup import cell_or_404

Keyed = TypeVar("Keyed", Question, Jurisdiction)


def texts(**options: object) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(allow_blank=True), **options)  # type: ignore[arg-type]


def option_ids(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.IntegerField(), max_length=MAX_OPTIONS, **options)


def choosers(help_text: str, **options: Any) -> serializers.ListField:
    child = serializers.ChoiceField(Chooser.values, allow_null=True)
    return serializers.ListField(child=child, max_length=MAX_CITED, help_text=help_text, **options)


class AnswerStepSerializer(serializers.Serializer):
    user = serializers.CharField()
    question = serializers.CharField()
    answer = texts()


class CellSerializer(DatesSerializer):
    pk = serializers.IntegerField()
    question = serializers.CharField()
    jurisdiction = serializers.CharField()
    state = serializers.CharField(help_text=f"{', '.join(STATES)}. Only the first two are a person's.")
    answer = texts(allow_null=True)
    evidence = texts(help_text="Provisions' ids, the best first.")
    quotes = texts(help_text="The deciding words of each.")
    pinpoints = texts(help_text="The subsection that each of `quotes` stands in, such as `(8)(b)`, or empty.")
    sources = OutsideSerializer(many=True, help_text="Regulations, cases and law that is not loaded.")
    searched = texts(allow_null=True, help_text="What was searched, if the code was said to have no such law.")
    model = serializers.CharField(allow_null=True, help_text="The pretrained model that the proposal was made with.")
    words_alone = serializers.BooleanField(help_text="Whether an open cell was searched without an encoder.")
    method = serializers.CharField(allow_null=True, help_text="What proposed the answer.")
    edition = serializers.CharField()
    note = serializers.CharField()
    user = serializers.CharField(allow_null=True)
    version = serializers.CharField()
    answer_ids = option_ids()
    cited_by = choosers("Who ticked each of `evidence`.")
    quoted_by = choosers("Who picked each of `quotes`.")
    given = AnswerStepSerializer(
        allow_null=True,
        help_text="What `user` was asked and answered. Null too if it was reworded with no mapping on record.",
    )
    mappings = AnswerStepSerializer(many=True, help_text="Each edit since: who said that it means the same, and how.")
    outdated = serializers.CharField(help_text="Why the last answer is not one to the loaded law, or empty.")


class CellFilter(AsOfFilter):
    question = serializers.CharField(required=False, help_text="Its id.")
    jurisdiction = serializers.CharField(required=False)
    state = serializers.ChoiceField(STATES, required=False)


class NewDecisionSerializer(fields.OrderSerializer):
    action = serializers.ChoiceField([action.value for action in REVIEWERS_ACTIONS], default=Action.CONFIRMED.value)
    answer = texts(default=list, max_length=MAX_OPTIONS)
    answer_ids = option_ids(default=list, help_text="In place of `answer`, from the question's `option_ids`.")
    evidence = texts(default=list, max_length=MAX_CITED, help_text="Provisions' ids, or citations with pinpoints.")
    pinpoints = texts(default=list, max_length=MAX_CITED, help_text="If any, one for each of `evidence`, as `(c)(2)`.")
    sources = serializers.ListField(child=OutsideSerializer(), default=list, max_length=MAX_CITED)
    searched = texts(default=None, allow_null=True, help_text="Says that the code has no such law, even if empty.")
    quotes = texts(default=list, max_length=MAX_CITED, help_text="If any, one for each of `evidence`.")
    cited_by = choosers("If any, one for each of `evidence`. Otherwise the caller chose them.", default=list)
    quoted_by = choosers("Likewise, but words that the cell offered stay the choice of who made it.", default=list)
    note = serializers.CharField(default="", allow_blank=True)
    version = serializers.CharField(default=None, help_text="The cell's. It is refused with 409 if that has changed.")
    effective = fields.Day(default=None, allow_null=True, help_text="The first day on which it holds.")
    until = fields.Day(default=None, allow_null=True, help_text="The last. With neither, the period keeps its dates.")
    period = fields.Day(
        default=None,
        allow_null=True,
        help_text="Any day of the period to correct or reopen. Days that the new dates leave out become unanswered.",
    )


class SupportSerializer(serializers.Serializer):
    id = serializers.CharField(source="provision.key")
    quote = serializers.CharField()
    pinpoint = serializers.CharField(help_text="Empty where it is the subsection that `quote` stands in.")
    cited_by = serializers.ChoiceField(Chooser.values)
    quoted_by = serializers.ChoiceField(Chooser.values)
    outdated = serializers.BooleanField(source="is_outdated", help_text="It has been amended or repealed since.")
    edition = serializers.CharField()


class DecisionSerializer(StepDatesSerializer):
    action = serializers.CharField(
        help_text="`mapped` is an editor's, and carries a decision over. `withdrawn` and `moved` correct dates."
    )
    cause = serializers.ChoiceField(Cause.values)
    answer = texts()
    evidence = SupportSerializer(source="supports", many=True)
    sources = OutsideSerializer(many=True)
    searched = texts(allow_null=True)
    note = serializers.CharField()
    question = serializers.CharField(help_text="As it was worded then.")
    user = serializers.CharField(source="made_by", allow_null=True)
    made_at = serializers.DateTimeField()


class AnswerFileSerializer(FileSerializer):
    replace = serializers.BooleanField(default=False, help_text="Also where decided otherwise, or of another edition.")


class Cells(Endpoint):
    access = {"GET": Access.RESULTS}
    serializer_class = CellSerializer

    @extend_schema(parameters=[CellFilter], responses=CellSerializer(many=True))
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        wanted = fields.validated(CellFilter, request.query_params)
        progress = Progress(get_object_or_404(Survey, pk=pk), wanted["as_of"])
        questions = _named(progress.questions, wanted.get("question"))
        jurisdictions = _named(progress.jurisdictions, wanted.get("jurisdiction"))
        matching = [
            cell
            for cell in progress.cells
            if cell.question_pk in questions
            and cell.jurisdiction_pk in jurisdictions
            and wanted.get("state", cell.state) == cell.state
        ]
        # Evidence is read only for the page that is asked for.
        page = self.paginate_queryset(matching) or []
        grid = Grid(
            progress.survey,
            [questions[pk] for pk in {cell.question_pk for cell in page}],
            quotes=True,
            as_of=progress.as_of,
            jurisdictions=[jurisdictions[pk] for pk in {cell.jurisdiction_pk for cell in page}],
        )
        entries = {entry.cell.pk: entry for entry in grid.entries}
        return self.get_paginated_response(CellSerializer([entries[cell.pk].as_row() for cell in page], many=True).data)


class OneCell(Endpoint):
    access = {"GET": Access.RESULTS}
    serializer_class = CellSerializer

    @extend_schema(parameters=[AsOfFilter])
    def get(self, request: Request, pk: int, cell_pk: int) -> Response:
        return _shown(cell_or_404(pk, cell_pk), fields.validated(AsOfFilter, request.query_params)["as_of"])


class Decisions(Endpoint):
    access = {"GET": Access.RESULTS, "POST": Access.RESULTS}
    serializer_class = DecisionSerializer

    @extend_schema(responses=DecisionSerializer(many=True))
    def get(self, request: Request, pk: int, cell_pk: int) -> HttpResponseBase:
        """The cell's history, the latest first."""
        return self.listed(cell_or_404(pk, cell_pk).decisions.all())

    @extend_schema(request=NewDecisionSerializer, responses={201: CellSerializer})
    def post(self, request: Request, pk: int, cell_pk: int) -> Response:
        """Confirm an answer, say that the code is silent, or reopen. The question's open cells are searched again."""
        cell = cell_or_404(pk, cell_pk)
        user = user_of(request)
        data = fields.validated(NewDecisionSerializer, request.data)
        evidence = evidence_sent(cell, data)
        sources = [Outside(**source) for source in data["sources"]]
        answer = [*data["answer"], *data["answer_ids"]]
        evidence = with_choosers(cell, user.pk, evidence)
        dates = {name: data[name] for name in ("effective", "until", "period")}
        grounds = {"sources": sources, "searched": data["searched"]}
        decide(cell, user, data["action"], answer, evidence, data["note"], data["version"], **dates, **grounds)
        learn_from(cell.question, user)
        return _shown(cell, day_within(**dates), status=201)


class AnswerFile(Endpoint):
    access = {"POST": Access.ADMIN}
    parser_classes = [MultiPartParser]

    @extend_schema(request=AnswerFileSerializer, responses=CountsSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Rows without a `user` count as the caller's."""
        survey, asked = get_object_or_404(Survey, pk=pk), fields.validated(AnswerFileSerializer, request.data)
        rows = read_answers(uploaded(asked["file"]))
        return Response(import_answers(survey, rows, user_of(request).username, asked["replace"]).as_row())


def _named(things: Sequence[Keyed], key: str | None) -> dict[int, Keyed]:
    return {thing.pk: thing for thing in things if key is None or name_key(thing.key) == name_key(key)}


def _shown(cell: Cell, as_of: date | None = None, status: int = 200) -> Response:
    (entry,) = Grid(cell.question.survey, [cell.question], True, as_of, jurisdictions=[cell.jurisdiction]).entries
    return Response(CellSerializer(entry.as_row()).data, status=status)
