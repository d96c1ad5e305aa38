from collections import Counter
from typing import Any

from django.core.management.base import BaseCommand

from ingest.pipeline import reread
from kb.models import Failure, Report
from kb.models.statistics import refresh_statistics
from kb.search.clustering.update import recluster_all

NOWHERE = "no failure"
MOST_URLS = 3


class Command(BaseCommand):
    help = "Read all stored reports again, as after a change to the reader, and show which ones moved."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        before = places()
        count = reread(Report.objects.all())
        recluster_all()
        refresh_statistics(count)
        after = places()
        moved = {
            url: (before.get(url, NOWHERE), after.get(url, NOWHERE))
            for url in before | after
            if before.get(url) != after.get(url)
        }
        for move, size in Counter(moved.values()).most_common():
            self.stdout.write(f"{size:,} from {move[0]} to {move[1]}")
            for url in [url for url in moved if moved[url] == move][:MOST_URLS]:
                self.stdout.write(f"    {url!a}".replace("'", ""))
        self.stdout.write(f"Read {count:,} reports again; {len(moved):,} moved.")


def places() -> dict[str, str]:
    rows = Failure.objects.filter(position=0).values_list("report__url", "cluster", "error", "write_up__slug")
    return {
        url: f"cluster {cluster} ({error}, {slug or 'no write-up'})" for url, cluster, error, slug in rows
    }
