from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts import users
from lexweave.accounts.access import Access, Endpoint, user_of
from lexweave.accounts.models import Role, User
from lexweave.accounts.repeats.receipts import mark_credentials
from lexweave.accounts.tokens import revoke_token
from lexweave.pages import serializers as fields
from lexweave.pages.revisions import revision_of


class UserSerializer(serializers.Serializer):
    pk = serializers.IntegerField(read_only=True)
    name = serializers.CharField(source="username", read_only=True)
    role = serializers.ChoiceField(Role.choices)
    is_active = serializers.BooleanField()
    revision = serializers.SerializerMethodField(help_text="Of the role and the state.")
    credentials_revision = serializers.CharField(
        source="credentials_stamp", read_only=True, help_text="Of the password and the token."
    )

    def get_revision(self, user: User) -> str:
        return revision_of(users.shown_of(user))


class UserChangeSerializer(serializers.Serializer):
    role = serializers.ChoiceField(Role.choices, required=False)
    is_active = serializers.BooleanField(required=False)
    revision = serializers.CharField(source="seen", required=False, help_text="If it has changed, nothing is saved.")


class ResetSerializer(serializers.Serializer):
    credentials_revision = serializers.CharField(
        source="seen", required=False, help_text="If it has changed, nothing is reset."
    )


class NewUserSerializer(serializers.Serializer):
    name = fields.name()
    role = serializers.ChoiceField(Role.choices)


class CredentialsSerializer(serializers.Serializer):
    user = serializers.CharField()
    token = serializers.CharField()
    password = serializers.CharField()


class Me(Endpoint):
    access = {"GET": Access.EVERY_ROLE}
    serializer_class = UserSerializer

    def get(self, request: Request) -> Response:
        """The account behind this token."""
        return Response(UserSerializer(request.user).data)


class OwnToken(Endpoint):
    access = {"DELETE": Access.EVERY_ROLE}

    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        """Revoke your token. Your account's page makes a new one."""
        revoke_token(user_of(request))
        return Response(status=204)


class Users(Endpoint):
    access = {"GET": Access.ADMIN, "POST": Access.ADMIN}

    serializer_class = UserSerializer

    @extend_schema(responses=UserSerializer(many=True))
    def get(self, request: Request) -> HttpResponseBase:
        return self.listed(User.objects.prefetch_related("tokens"))

    @extend_schema(request=NewUserSerializer, responses={201: CredentialsSerializer})
    def post(self, request: Request) -> Response:
        """Add a user. The password and token are shown only here."""
        return _show_once(users.add_user(**fields.validated(NewUserSerializer, request.data)), status=201)


class OneUser(Endpoint):
    access = {"PATCH": Access.ADMIN}
    serializer_class = UserSerializer

    @extend_schema(request=UserChangeSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        """Change a role, or deactivate an account, which ends its logins and token for good; its work stays."""
        changes = fields.validated(UserChangeSerializer, request.data, partial=True)
        return Response(UserSerializer(users.change_user(get_object_or_404(User, pk=pk), **changes)).data)


class UserReset(Endpoint):
    access = {"POST": Access.ADMIN}

    @extend_schema(request=ResetSerializer, responses=CredentialsSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Replace a user's password and token."""
        seen = fields.validated(ResetSerializer, request.data or {}).get("seen")
        return _show_once(users.reset_credentials(get_object_or_404(User, pk=pk), seen))


def _show_once(credentials: users.Credentials, status: int = 200) -> Response:
    response = Response(credentials, status=status)
    mark_credentials(response, users.find_user(credentials["user"]))
    return response
