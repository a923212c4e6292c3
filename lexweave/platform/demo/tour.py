"""Three tasks to try on the sample."""

from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.annotation.models import Project
from lexweave.platform.models import Sample
from lexweave.platform.next_steps import Step
from lexweave.surveys.models import Survey


def tour(user: User) -> list[Step]:
    """It has those tasks that this user may do, and none once the sample is removed."""
    sample = Sample.objects.filter(removed=False).first()
    if sample is None:
        return []
    steps = [
        Step(
            action=gettext("Look up the law"),
            about=gettext("See what three states say about residence. The timeline of § 7-202 shows its amendment."),
            url=f"{reverse('search')}?{urlencode({'q': 'resident'})}",
        )
    ]
    project = Project.objects.visible_to(user).filter(pk__in=sample.made.get("projects", [])).first()
    if project and user.role != "analyst":
        steps.append(
            Step(
                action=gettext("Try tagging"),
                about=gettext("Give a section its subjects, with suggestions from what others have tagged."),
                url=reverse("resume-tagging", args=[project.pk]),
            )
        )
    survey = Survey.objects.filter(pk__in=sample.made.get("surveys", [])).first()
    if survey and user.reads_results:
        steps.append(
            Step(
                action=gettext("Finish a study"),
                about=gettext("Check a proposal, answer the open cells, then see the table as it stood in 2020."),
                url=survey.get_absolute_url(),
            )
        )
    return steps
