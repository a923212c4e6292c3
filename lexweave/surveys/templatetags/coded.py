from django import template

from lexweave.accounts.models import User
from lexweave.surveys.models import Assignment
from lexweave.surveys.period_names import period_name

register = template.Library()
register.filter("days_in_words", period_name)


@register.filter
def is_coder(user: User) -> bool:
    return Assignment.objects.filter(coder=user.pk).exists()
