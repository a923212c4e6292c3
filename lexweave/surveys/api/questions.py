from dataclasses import replace

from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint, user_of
from lexweave.formats.questions import MAX_OPTIONS, checked_question, patched, read_questions
from lexweave.pages import serializers as fields
from lexweave.pages.forms import uploaded
from lexweave.surveys.api.revisions import RevisionSerializer, revision_in_query
from lexweave.surveys.cells.history import changing
from lexweave.surveys.models import Question, Survey
from lexweave.surveys.questions import (
    add_question,
    change_question,
    delete_question,
    import_questions,
    question_revision,
    retire_question,
)
from lexweave.surveys.views.questions import question_or_404


class NewQuestionSerializer(serializers.Serializer):
    id = fields.name()
    question = serializers.CharField()
    kind = serializers.CharField(help_text="single, multi, yes-no, number, date or text.")
    options = serializers.ListField(child=fields.name(), default=list, max_length=MAX_OPTIONS)
    unit = serializers.CharField(required=False, allow_blank=True, help_text="Of a number.")
    definition = serializers.CharField(required=False, allow_blank=True)
    parent = serializers.CharField(  # type: ignore[assignment]
        required=False, allow_blank=True, allow_null=True, help_text="The id of the question that this one depends on."
    )
    applies_after = serializers.ListField(
        child=fields.name(), required=False, max_length=MAX_OPTIONS, help_text="The words of the parent's options."
    )
    exclusive = serializers.ListField(
        child=fields.name(), required=False, max_length=MAX_OPTIONS, help_text="Options that exclude the others."
    )

    def validate_parent(self, parent: str | None) -> str:
        return parent or ""


class QuestionChangeSerializer(NewQuestionSerializer, RevisionSerializer):
    same_meaning = serializers.BooleanField(help_text="Keep the confirmed cells whose answer is still possible.")
    mapping = serializers.DictField(
        child=fields.name(allow_null=True),
        help_text="By an old option's words or an old value, the new one, or null to reopen its answers. It implies "
        "`same_meaning`. Options whose words are unchanged map to themselves.",
    )
    retired = serializers.BooleanField()


class QuestionSerializer(serializers.Serializer):
    pk = serializers.IntegerField()
    id = serializers.CharField(source="key")
    question = serializers.CharField(source="text")
    kind = serializers.CharField()
    options = serializers.ListField(child=serializers.CharField())
    option_ids = serializers.ListField(child=serializers.IntegerField(), help_text="One for each of `options`.")
    retired = serializers.BooleanField()
    revision = serializers.SerializerMethodField()
    unit = serializers.CharField()
    definition = serializers.CharField()
    parent = serializers.CharField(source="parent.key", allow_null=True)  # type: ignore[assignment]
    applies_after = serializers.ListField(source="parent_options", child=serializers.CharField())
    exclusive = serializers.ListField(source="exclusive_options", child=serializers.CharField())

    def get_revision(self, question: Question) -> str:
        return question_revision(question)


class FileSerializer(serializers.Serializer):
    file = serializers.FileField()


class CountsSerializer(serializers.Serializer):
    added = serializers.IntegerField()
    changed = serializers.IntegerField()
    unchanged = serializers.IntegerField()
    skipped = serializers.IntegerField()


class Questions(Endpoint):
    access = {"GET": Access.RESULTS, "POST": Access.RESULTS}
    serializer_class = QuestionSerializer

    @extend_schema(responses=QuestionSerializer(many=True))
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        return self.listed(get_object_or_404(Survey, pk=pk).questions.select_related("parent"))

    @extend_schema(request=NewQuestionSerializer, responses={201: QuestionSerializer})
    def post(self, request: Request, pk: int) -> Response:
        survey = get_object_or_404(Survey, pk=pk)
        question = add_question(survey, checked_question(**fields.validated(NewQuestionSerializer, request.data)))
        return Response(QuestionSerializer(question).data, status=201)


class QuestionFile(Endpoint):
    access = {"POST": Access.RESULTS}
    parser_classes = [MultiPartParser]

    @extend_schema(request=FileSerializer, responses=CountsSerializer)
    def post(self, request: Request, pk: int) -> Response:
        survey, file = get_object_or_404(Survey, pk=pk), fields.validated(FileSerializer, request.data)["file"]
        return Response(import_questions(survey, read_questions(uploaded(file)), user_of(request)).as_row())


class OneQuestion(Endpoint):
    access = dict.fromkeys(["GET", "PATCH", "DELETE"], Access.RESULTS)
    serializer_class = QuestionSerializer

    def get(self, request: Request, pk: int, question_pk: int) -> Response:
        return Response(QuestionSerializer(question_or_404(pk, question_pk)).data)

    @extend_schema(request=QuestionChangeSerializer)
    def patch(self, request: Request, pk: int, question_pk: int) -> Response:
        """A change of its words, kind, options or unit reopens the confirmed cells, unless `same_meaning` is true."""
        data = fields.validated(QuestionChangeSerializer, request.data, partial=True)
        intent = {"same_meaning": data.pop("same_meaning", False), "mapping": data.pop("mapping", None)}
        retired = data.pop("retired", None)
        seen = data.pop("revision", None)
        with changing(pk):
            # What the request leaves out must stay as it is now, not as it was a moment ago.
            question = question_or_404(pk, question_pk)
            row = replace(patched(question.row, data), **intent)
            question = change_question(question, row, user_of(request), seen)
            if retired is not None:
                question = retire_question(question, retired)
        return Response(QuestionSerializer(question).data)

    @extend_schema(parameters=[RevisionSerializer])
    def delete(self, request: Request, pk: int, question_pk: int) -> Response:
        """Refused once anyone has reviewed one of its cells."""
        delete_question(question_or_404(pk, question_pk), user_of(request), revision_in_query(request))
        return Response(status=204)
