from typing import Self

from django.db import connection, models
from django.urls import reverse
from django.utils.functional import cached_property
from django.utils.translation import gettext, gettext_lazy

from lexweave.accounts.models import Role, User
from lexweave.formats.record import MAX_NAME_LENGTH
from lexweave.statutes.models import Jurisdiction, Provision
from lexweave.statutes.selection import Part, Selection

_COVERS = (
    "SELECT 1 FROM annotation_scope WHERE project_id = %s AND jurisdiction_id = %s AND (root_id IS NULL OR "
    "(SELECT %s BETWEEN position AND last FROM statutes_provision WHERE id = root_id))"
)


class Vocabulary(models.TextChoices):
    SHARED = "shared", gettext_lazy("Shared: one codebook, to which annotators can add")
    FREE = "free", gettext_lazy("Free: each annotator makes their own tags")


class ProjectQuerySet(models.QuerySet["Project"]):
    def visible_to(self, user: User) -> Self:
        if user.role != Role.ANNOTATOR:
            return self
        joined = Project.members.through.objects.filter(user=user).values("project")
        return self.filter(models.Q(open_to_all=True) | models.Q(pk__in=joined))


class Project(models.Model):
    name = models.CharField(max_length=MAX_NAME_LENGTH, unique=True)
    guidelines = models.TextField(blank=True)
    vocabulary = models.CharField(max_length=10, choices=Vocabulary, default=Vocabulary.SHARED)
    # Annotators see nothing of each other's work.
    blind = models.BooleanField(default=True)
    # Null: unless the project is blind, where they would inflate agreement.
    offer_suggestions = models.BooleanField(null=True, blank=True)
    open_to_all = models.BooleanField(default=False)
    members = models.ManyToManyField(User, related_name="projects", blank=True)
    # With free vocabularies, whose tags are the gold.
    gold_annotator = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    objects = ProjectQuerySet.as_manager()

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("project", args=[self.pk])

    def shows_all_to(self, user: User) -> bool:
        return user.reads_results or not self.blind

    @property
    def shows_suggestions(self) -> bool:
        return not self.blind if self.offer_suggestions is None else self.offer_suggestions

    def covers(self, provision: Provision) -> bool:
        """As `in selection`, in a fifth of the time where that is not loaded."""
        with connection.cursor() as cursor:
            cursor.execute(_COVERS, [self.pk, provision.jurisdiction_id, provision.position])
            return bool(cursor.fetchall())

    @cached_property
    def selection(self) -> Selection:
        scopes = self.scopes.select_related("jurisdiction", "root")
        return Selection(Part(scope.jurisdiction, scope.root) for scope in scopes)

    def forget_selection(self) -> None:
        """It is read again when it is next needed."""
        vars(self).pop("selection", None)


class Scope(models.Model):
    """A subtree that a project covers; without a root, the whole jurisdiction."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="scopes")
    jurisdiction = models.ForeignKey(Jurisdiction, models.CASCADE, related_name="+")
    root = models.ForeignKey(Provision, models.CASCADE, null=True, related_name="+")

    def __str__(self) -> str:
        return f"{self.jurisdiction} {self.root or ''}".strip()


class Assignment(models.Model):
    """A stretch of a subtree or, without a root, of a jurisdiction. Provisions imported into it later belong to it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="assignments")
    annotator = models.ForeignKey(User, models.CASCADE, related_name="+")
    jurisdiction = models.ForeignKey(Jurisdiction, models.CASCADE, related_name="+")
    root = models.ForeignKey(Provision, models.CASCADE, null=True, related_name="+")
    # Its first provision, and the first after it. Null at the start and at the end of the whole.
    first = models.ForeignKey(Provision, models.CASCADE, null=True, related_name="+")
    until = models.ForeignKey(Provision, models.CASCADE, null=True, related_name="+")

    def __str__(self) -> str:
        return self._title(str(self.jurisdiction))

    @property
    def keyed_title(self) -> str:
        """For programs, which must not see it change when the jurisdiction is renamed."""
        return self._title(self.jurisdiction.key)

    def _title(self, jurisdiction: str) -> str:
        whole = f"{jurisdiction}: {self.root}" if self.root else jurisdiction
        return (
            whole
            + (gettext(", from {first}").format(first=self.first) if self.first else "")
            + (gettext(", before {until}").format(until=self.until) if self.until else "")
        )

    @property
    def part(self) -> Part:
        start, end = Part(self.jurisdiction, self.root).span
        stretch = (self.first.position if self.first else start, self.until.position - 1 if self.until else end)
        return Part(self.jurisdiction, self.root, stretch)
