from django.db import models
from django.urls import reverse
from django.utils.functional import cached_property

from lexweave.annotation.models import Tag
from lexweave.formats.record import MAX_NAME_LENGTH
from lexweave.screening.models import Screening
from lexweave.statutes.models import Jurisdiction, Provision
from lexweave.statutes.selection import Part, Selection


class Survey(models.Model):
    name = models.CharField(max_length=MAX_NAME_LENGTH, unique=True)
    # Whole ones.
    jurisdictions = models.ManyToManyField(Jurisdiction, related_name="+")
    subtrees = models.ManyToManyField(Provision, related_name="+")
    tags = models.ManyToManyField(Tag, related_name="+")
    # Only its finds are searched.
    screening = models.ForeignKey(Screening, models.SET_NULL, null=True, blank=True, related_name="+")
    # It outlasts the screening, whose deletion must not widen the search in silence.
    only_finds = models.BooleanField(default=False)
    words_alone = models.BooleanField(default=False)
    ask_server = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("survey", args=[self.pk])

    @cached_property
    def selection(self) -> Selection:
        roots = self.subtrees.select_related("jurisdiction", "edition").defer("text")
        return Selection([*map(Part, self.jurisdictions.all()), *(Part(root.jurisdiction, root) for root in roots)])
