from django import template

from lexweave.accounts.models import User
from lexweave.surveys.dates.period_names import period_name
from lexweave.surveys.models import Assignment

register = template.Library()
register.filter("days_in_words", period_name)


@register.filter
def is_coder(user: User) -> bool:
    return Assignment.objects.filter(coder=user.pk).exists()
