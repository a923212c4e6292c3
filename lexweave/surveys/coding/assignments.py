"""Who codes which jurisdictions, and what they may see."""

from lexweave.accounts.models import User
from lexweave.statutes.models import Jurisdiction
from lexweave.surveys.models import CodingPlan, Survey


def assigned(user: User, survey: Survey) -> list[Jurisdiction]:
    """In the survey's order."""
    pks = set(survey.assignments.filter(coder=user).values_list("jurisdiction", flat=True))
    return [jurisdiction for jurisdiction in survey.selection.jurisdictions if jurisdiction.pk in pks]


def may_see_proposals(user: User, survey: Survey) -> bool:
    is_hidden = CodingPlan.objects.filter(survey=survey, hide_proposals=True).exists()
    return not (is_hidden and survey.assignments.filter(coder=user).exists())
