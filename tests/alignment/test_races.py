"""Writers of one result in several threads."""

from django.db import connection

from lexweave.alignment.adopting import cluster_to_tag
from lexweave.alignment.aligning import selection_order
from lexweave.alignment.counterparts import counterparts_order
from lexweave.alignment.models import Counterparts, CounterpartSearch, Run
from lexweave.jobs.launching import run_here
from lexweave.ml.monitor import SILENT
from lexweave.statutes.models import Jurisdiction
from tests.races import at_once

# SQLite has one writer at a time, and its test database in memory refuses a second instead of letting it wait.
__test__ = connection.vendor == "postgresql"
ROUNDS = 5


def test_adopting_a_cluster_twice_at_once_makes_one_tag(transactional_db, project):
    run_here(selection_order(list(Jurisdiction.objects.all()), method="wv-body", k=3), SILENT)
    cluster = Run.objects.get().clusters.first()
    for name in map(str, range(ROUNDS)):
        first, second = at_once(*[lambda name=name: cluster_to_tag(cluster, project, name)] * 2)
        assert first.tag == second.tag
        assert project.suggestions.filter(tag=first.tag).count() == 2


def test_two_searches_of_one_pair_leave_the_whole_result_of_one(transactional_db, law):
    pair = list(Jurisdiction.objects.all())
    orders = [counterparts_order(pair, "auto"), counterparts_order(pair[::-1], "tfidf")]
    for _ in range(ROUNDS):
        at_once(*(lambda order=order: run_here(order, SILENT) for order in orders))
        for search in CounterpartSearch.objects.all():
            methods = Counterparts.objects.filter(other=search.other).values_list("method", flat=True)
            assert (search.is_whole, list(methods)) == (True, [search.job.params["method"]] * 3)
