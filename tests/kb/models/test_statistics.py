from django.db import connection
from django.test.utils import CaptureQueriesContext

from kb.models.statistics import MANY_REPORTS, refresh_statistics


def vacuums(changed_reports):
    with CaptureQueriesContext(connection) as queries:
        refresh_statistics(changed_reports)
    return [query["sql"] for query in queries if query["sql"].startswith("VACUUM")]


def test_only_a_large_load_into_postgresql_is_analysed(transactional_db):
    assert vacuums(MANY_REPORTS - 1) == []
    assert ('"kb_countedfailure"' in "".join(vacuums(MANY_REPORTS))) == (connection.vendor == "postgresql")
