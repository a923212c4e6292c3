from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_lazy

from lexweave.formats.record import MAX_NAME_LENGTH


def name_key(name: str) -> str:
    """Names that differ only in letter case or spacing are one name."""
    return " ".join(name.split()).casefold()


class Role(models.TextChoices):
    ANNOTATOR = "annotator", gettext_lazy("Annotator")
    ANALYST = "analyst", gettext_lazy("Analyst")
    ADMIN = "admin", gettext_lazy("Admin")


class UserManager(BaseUserManager["User"]):
    def named(self, name: str) -> "User | None":
        return self.filter(key=name_key(name)).first()

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(key=name_key(username or ""))


class User(AbstractBaseUser):
    """Never deleted once they have done any work, only deactivated."""

    username = models.CharField("name", max_length=MAX_NAME_LENGTH, unique=True)
    key = models.TextField(unique=True, editable=False)
    role = models.CharField(max_length=20, choices=Role)
    is_active = models.BooleanField(default=True)
    deactivations = models.PositiveIntegerField(default=0, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = UserManager()

    USERNAME_FIELD = "username"

    class Meta:
        ordering = ["key"]

    def get_session_auth_hash(self) -> str:
        """A login lasts while this stays the same. Until the first deactivation it is Django's, as in older logins."""
        of_password = super().get_session_auth_hash()
        return f"{of_password}:{self.deactivations}" if self.deactivations else of_password

    @property
    def is_admin(self) -> bool:
        return self.role == Role.ADMIN

    @property
    def reads_results(self) -> bool:
        return self.role in (Role.ANALYST, Role.ADMIN)

    def credentials_stamp(self) -> str:
        """It changes with the password and with the token, and tells nothing of either."""
        hashes = [self.password, *(token.digest for token in self.tokens.all())]
        return salted_hmac("lexweave.credentials", " ".join(hashes), algorithm="sha256").hexdigest()


class Token(models.Model):
    """Only a hash is kept: the token itself is shown once, when it is made."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"token of {self.user}"


class Identity(models.Model):
    """Who a user is at the provider of single sign-on. Unlike an address, this is never given to someone else."""

    user = models.ForeignKey(User, models.CASCADE, related_name="identities")
    issuer = models.TextField()
    subject = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["issuer", "subject"], name="one_user_per_identity")]

    def __str__(self) -> str:
        return f"{self.subject} at {self.issuer}"


class Receipt(models.Model):
    """That a request was carried out. Without the request's key, nothing in it can be read."""

    digest = models.CharField(max_length=64, unique=True)
    # Empty for a form, whose content is part of its digest.
    content_digest = models.CharField(max_length=64, blank=True)
    sealed_answer = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"receipt {self.digest}"
