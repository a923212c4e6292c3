"""Adding and changing accounts."""

from itertools import count
from typing import TypedDict

from axes.utils import reset as reset_failed_logins
from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.utils.crypto import get_random_string
from django.utils.translation import gettext

from lexweave.accounts.models import Role, User, name_key
from lexweave.accounts.tokens import replace_token, revoke_token
from lexweave.errors import Conflict, NotFound
from lexweave.formats.record import clean_name
from lexweave.pages.locks import Lock, lock
from lexweave.pages.revisions import Shown, require_unchanged

# No letters that are easy to mistake for one another.
PASSWORD_LETTERS = "abcdefghjkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ23456789"


class Credentials(TypedDict):
    user: str
    token: str
    password: str


def find_user(name: str) -> User:
    if user := User.objects.named(name):
        return user
    raise NotFound(gettext("There is no user {name!r}.").format(name=name))


def user_for_import(name: str) -> User:
    """The person behind imported work. A new one cannot log in until an admin gives them a password."""
    name = clean_name(name, "user name")
    defaults = {"username": name, "role": Role.ANNOTATOR, "password": make_password(None)}
    return User.objects.get_or_create(key=name_key(name), defaults=defaults)[0]


def add_user(name: str, role: str) -> Credentials:
    """A name that so far only stands on imported work becomes an account, and keeps that work."""
    password, hashed = _new_password()
    with transaction.atomic():
        lock(Lock.ACCOUNTS)
        user = user_for_import(name)
        if user.has_usable_password():
            raise Conflict(gettext("The user {username!r} exists already.").format(username=user.username))
        user.role = role
        user.save(update_fields=["role"])
        return _give_credentials(user, password, hashed)


def reset_credentials(user: User, seen: str | None = None) -> Credentials:
    """The old password, token and open logins and single sign-on stop working, and a lock-out ends."""
    password, hashed = _new_password()
    with transaction.atomic():
        _lock_and_reread(user)
        _require_same_credentials(user, seen)
        return _give_credentials(user, password, hashed)


def _new_password() -> tuple[str, str]:
    """With its hash, which takes too long to be made inside a transaction."""
    password = get_random_string(16, PASSWORD_LETTERS)
    return password, make_password(password)


def _give_credentials(user: User, password: str, hashed: str) -> Credentials:
    user.password = hashed
    user.save(update_fields=["password"])
    user.identities.all().delete()
    reset_failed_logins(username=user.key)
    return {"user": user.username, "token": replace_token(user), "password": password}


def shown_of(user: User) -> Shown:
    return {gettext("Role"): user.role, gettext("Active"): user.is_active}


@transaction.atomic
def change_user(user: User, role: str | None = None, is_active: bool | None = None, seen: str | None = None) -> User:
    """Deactivating ends the user's logins and token for good. Their password and sign-on work again afterwards."""
    _lock_and_reread(user)
    require_unchanged(seen, shown_of(user))
    is_last_admin = list(User.objects.filter(role=Role.ADMIN, is_active=True)) == [user]
    if is_last_admin and (role not in (None, Role.ADMIN) or is_active is False):
        raise Conflict(gettext("This is the last admin. Make someone else an admin first."))
    if is_active is False and user.is_active:
        user.deactivations += 1
        revoke_token(user)
    if role:
        user.role = role
    if is_active is not None:
        user.is_active = is_active
    user.save(update_fields=["role", "is_active", "deactivations"])
    return user


def change_password(user: User, password: str) -> None:
    """For the user who is logged in. Their other logins end, and their token goes on working."""
    hashed = make_password(password)
    with transaction.atomic():
        require_login_valid(user)
        user.password = hashed
        user.save(update_fields=["password"])


@transaction.atomic
def renew_token(user: User, seen: str | None = None) -> str:
    """For the user who is logged in."""
    require_login_valid(user)
    _require_same_credentials(user, seen)
    return replace_token(user)


@transaction.atomic
def give_up_token(user: User, seen: str | None = None) -> None:
    _lock_and_reread(user)
    if user.tokens.exists():
        _require_same_credentials(user, seen)
        revoke_token(user)


def require_login_valid(user: User) -> None:
    """A request that began before a reset or a deactivation must not make a way in that outlasts it.

    Call it first in the transaction that makes one.
    """
    login_hash = user.get_session_auth_hash()
    _lock_and_reread(user)
    if user.get_session_auth_hash() != login_hash:
        raise Conflict(gettext("Your login has just ended, so nothing was changed."))


def _require_same_credentials(user: User, seen: str | None) -> None:
    if seen and seen != user.credentials_stamp():
        message = gettext("The password or token of {user} was changed since you opened the page, so nothing was done.")
        raise Conflict(message.format(user=user))


def _lock_and_reread(user: User) -> None:
    lock(Lock.ACCOUNTS)
    try:
        user.refresh_from_db()
    except User.DoesNotExist as error:
        raise NotFound(gettext("There is no user {name!r}.").format(name=user.username)) from error


@transaction.atomic
def ensure_admin() -> Credentials | None:
    """Make the first admin of a home that has none."""
    lock(Lock.ACCOUNTS)
    if User.objects.filter(role=Role.ADMIN, is_active=True).exists():
        return None
    names = ("admin" if number == 1 else f"admin-{number}" for number in count(1))
    return add_user(next(name for name in names if not User.objects.named(name)), Role.ADMIN)
