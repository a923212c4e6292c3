from typing import TYPE_CHECKING, Self

from django.db import models
from django.db.models.functions import Coalesce, Left, NullIf
from django.urls import reverse

from lexweave.formats.codes.numerals import chinese_designation
from lexweave.formats.record import MAX_ID_LENGTH, MAX_NAME_LENGTH
from lexweave.statutes.models.editions import Edition
from lexweave.statutes.models.jurisdictions import Code, Jurisdiction

if TYPE_CHECKING:
    from lexweave.statutes.as_of import LawOnDay


class Wording(models.Model):
    level = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    number = models.CharField(max_length=MAX_NAME_LENGTH, blank=True, db_index=True)
    heading = models.TextField(blank=True)
    text = models.TextField(blank=True)
    # The import that brought these words. Their periods say when they were law.
    since = models.ForeignKey(Edition, models.CASCADE, related_name="+")

    class Meta:
        abstract = True

    @property
    def designation(self) -> str:
        """Such as "Chapter 5". Some publishers put the level into the number, and a preamble has neither."""
        if chinese := chinese_designation(self.level, self.number):
            return chinese
        first_word, *rest = self.number.split() or [""]
        if not self.number or (rest and first_word.isalpha()):
            return self.number
        return f"§ {self.number}" if self.level == "section" else f"{self.level.capitalize()} {self.number}".strip()

    @property
    def title(self) -> str:
        return " ".join(filter(None, [self.designation, self.heading])) or self.level.capitalize() or "Untitled"


class ProvisionQuerySet(models.QuerySet["Provision"]):
    def in_force(self) -> Self:
        return self.filter(repealed=False)

    def published(self) -> Self:
        """For a lookup that does not start from a jurisdiction or a code."""
        return self.filter(jurisdiction__is_hidden=False)

    def in_order(self) -> Self:
        return self.order_by("jurisdiction__key", "position")

    def outline(self, characters: int = 90) -> Self:
        """Enough to list provisions."""
        return self.captioned().opened(characters)

    def opened(self, characters: int) -> Self:
        """The opening words stand in for the text."""
        return self.defer("text").annotate(opening=Left("text", characters))

    def captioned(self) -> Self:
        """With what stands in for a missing heading: someone's latest correction, or else the suggestion."""
        corrections = self.model._meta.get_field("heading_corrections").related_model.objects  # type: ignore[union-attr]
        latest = models.Subquery(corrections.filter(provision=models.OuterRef("pk")).values("heading")[:1])
        return self.annotate(
            caption=Coalesce(NullIf(latest, models.Value("")), "entry__heading", output_field=models.TextField())
        )


class Provision(Wording):
    """Any node of a code: a title, a chapter or a section. It is never deleted, only marked as repealed.

    The row has the latest loaded law, and `periods` has that of each day. `position` rises in document order, with
    gaps for later additions, and `last` is the position of the last descendant, so a subtree is a range.
    """

    jurisdiction = models.ForeignKey(Jurisdiction, models.CASCADE, related_name="provisions", db_index=False)
    key = models.CharField(max_length=MAX_ID_LENGTH)
    code = models.ForeignKey(Code, models.CASCADE, related_name="provisions")
    # The latest edition that holds this provision.
    edition = models.ForeignKey(Edition, models.CASCADE, related_name="+")
    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="children")
    position = models.PositiveBigIntegerField()
    last = models.PositiveBigIntegerField()
    # How many descendants it has.
    below = models.PositiveIntegerField(default=0)
    depth = models.PositiveSmallIntegerField()
    repealed = models.BooleanField(default=False)

    objects = ProvisionQuerySet.as_manager()
    # From `opened` and `captioned`.
    opening: str
    caption: str | None
    # Set on an instance whose words, id and parent are those of another day. It is never saved.
    past: "LawOnDay | None" = None
    # From `numbered.load_ancestors`.
    loaded_ancestors: "list[Provision] | None" = None

    class Meta:
        constraints = [models.UniqueConstraint(fields=["jurisdiction", "key"], name="one_provision_per_id")]
        indexes = [
            models.Index(fields=["jurisdiction", "position"], name="provision_order"),
            models.Index(fields=["jurisdiction", "depth", "position"], name="provision_depth_order"),
            models.Index(fields=["jurisdiction", "level", "depth", "repealed"], name="provision_levels"),
            models.Index(fields=["code", "number"], name="provision_number_in_code"),
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("provision", args=[self.pk]) + self.day_query

    @property
    def day_query(self) -> str:
        """What keeps a link on the day that is being read."""
        return f"?as_of={self.past.day.isoformat()}" if self.past else ""

    @property
    def has_children(self) -> bool:
        return self.below > 0

    def ancestors(self) -> list["Provision"]:
        """From the top down."""
        if self.parent_id is None:
            return []
        if self.loaded_ancestors is not None:
            return self.loaded_ancestors
        if self.past:
            return self.past.ancestors(self)
        # One statement for any depth. The ORM has no recursive query.
        return list(
            Provision.objects.raw(
                "WITH RECURSIVE above AS (SELECT * FROM statutes_provision WHERE id = %s UNION ALL "
                "SELECT own.* FROM statutes_provision own JOIN above ON own.id = above.parent_id) "
                "SELECT * FROM above ORDER BY depth",
                [self.parent_id],
            )
        )

    def subtree(self) -> ProvisionQuerySet:
        """This provision and all below it, in document order."""
        within = Provision.objects.filter(jurisdiction=self.jurisdiction_id, position__range=(self.position, self.last))
        return within.order_by("position")


class EarlierWording(Wording):
    """What a provision said before an import changed it, or says in an older edition."""

    provision = models.ForeignKey(Provision, models.CASCADE, related_name="earlier_wordings")

    def __str__(self) -> str:
        return self.title
