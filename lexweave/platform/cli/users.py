from typing import Annotated

import typer

from lexweave.accounts import users
from lexweave.accounts.models import Role, User
from lexweave.accounts.tokens import revoke_token
from lexweave.platform.cli.terminal import emit


def add(name: str, role: Annotated[Role, typer.Option(case_sensitive=False)]) -> None:
    """Add a user, and print their password and API token. Neither is shown again."""
    emit([users.add_user(name, role)])


def reset(name: str) -> None:
    """Give a user a new password and token."""
    emit([users.reset_credentials(users.find_user(name))])


def revoke(name: str) -> None:
    """Revoke a user's token, and leave their password."""
    revoke_token(user := users.find_user(name))
    emit([_row(user)])


def change(
    name: str,
    role: Annotated[Role | None, typer.Option(case_sensitive=False)] = None,
    active: Annotated[bool | None, typer.Option("--active/--inactive")] = None,
) -> None:
    """Change a role, or deactivate an account, which ends its logins and token for good; its work stays."""
    emit([_row(users.change_user(users.find_user(name), role, active))])


def list_users() -> None:
    """List the accounts."""
    emit(map(_row, User.objects.all()))


def _row(user: User) -> dict[str, object]:
    return {"user": user.username, "role": user.role, "active": user.is_active}
