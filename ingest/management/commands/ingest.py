import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.template.defaultfilters import pluralize
from tqdm import tqdm

from ingest.changed_rules import outdate_reports_for_changed_rules
from ingest.formats.files import PlainFile, Problem, files_under, read_file
from ingest.pipeline import Outcome, batches, reread, store_threads
from ingest.threads import Thread
from ingest.visibility import make_public
from kb.models import Cluster, Failure, Report
from kb.models.statistics import refresh_statistics
from kb.search.clustering.rematch import rematch_if_rules_changed
from kb.search.tasks import cluster_new_reports

MOST_PROCESSES = 8
HOW_TO_SEE = "Sign in to the site (`cudakb up`) to see them, under /reports/ and in searches."


class Command(BaseCommand):
    help = "Read threads (JSON, CSV, `gh` output) and plain logs from files or folders, and cluster them."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
        audience = parser.add_mutually_exclusive_group()
        audience.add_argument(
            "--public", action="store_true", help="publish plain files, which are otherwise private"
        )
        audience.add_argument("--private", action="store_true", help="show threads too only after a sign-in")

    def handle(self, *args: Any, paths: list[Path], public: bool, private: bool, **options: Any) -> None:
        if missing := [path for path in paths if not path.exists()]:
            raise CommandError(f"{missing[0]} does not exist; nothing was read.")
        # Pending rule changes are applied first, so that the new reports are not matched twice.
        rematch_if_rules_changed()
        for ids in batches(outdate_reports_for_changed_rules()):
            reread(Report.objects.filter(pk__in=ids))
        self.skipped = 0
        self.plain_urls: set[str] = set()
        outcomes: Counter[Outcome] = Counter()
        processes = min(os.cpu_count() or 1, MOST_PROCESSES)
        for plain, items in groupby(self._read(paths), key=lambda item: isinstance(item, PlainFile)):
            threads = (self._thread(item, public) for item in items)
            outcomes += store_threads(threads, private=not public if plain else private, processes=processes)
        for urls in batches(self.plain_urls if public else ()):
            make_public(Report.objects.filter(url__in=urls))
        # The task runs in this process, so the reports are searchable on return, worker or not.
        cluster_new_reports()
        refresh_statistics(outcomes[Outcome.NEW] + outcomes[Outcome.UPDATED])
        self._say_counts(outcomes)
        self._say_who_sees(public, private)
        if self.skipped:
            raise CommandError(f"{self.skipped:,} skipped, as listed above; everything else was stored.")

    def _read(self, paths: list[Path]) -> Iterator[Thread | PlainFile]:
        files = [file for path in paths for file in files_under(path)]
        size = sum(file.stat().st_size for file in files)
        with tqdm(total=size, unit="B", unit_scale=True, desc="Reading", leave=False, disable=None) as bar:
            for file in files:
                for item in read_file(file, bar.update):
                    if isinstance(item, Problem):
                        self.skipped += 1
                        bar.clear()
                        self.stderr.write("".join(c if c.isprintable() else "?" for c in item.message))
                    else:
                        yield item

    def _thread(self, item: Thread | PlainFile, public: bool) -> Thread:
        if isinstance(item, Thread):
            return item
        thread = replace(item.thread, published_file=public)
        self.plain_urls.add(thread.url)
        return thread

    def _say_counts(self, outcomes: Counter[Outcome]) -> None:
        failing = Failure.objects.filter(position=0, report__summary_of="").count()
        summaries = Report.objects.summaries().visible(signed_in=True).count()
        self.stdout.write(
            f"Read {outcomes.total():,} reports: "
            + ", ".join(f"{outcomes[outcome]:,} {outcome}" for outcome in Outcome)
            + f".\nThe knowledge base has {failing:,} reports with a GPU failure,"
            f" in {Cluster.objects.visible(signed_in=True).reported().count():,} clusters."
        )
        if summaries:
            self.stdout.write(f"That leaves out our summaries of known bugs ({summaries:,}).")

    def _say_who_sees(self, public: bool, private: bool) -> None:
        count = len(self.plain_urls)
        files = f"{count:,} plain {pluralize(count, 'file is,files are')}"
        if private:
            self.stdout.write(f"These reports are private. {HOW_TO_SEE}")
        elif count and public:
            self.stdout.write(f"{files} public: anybody who can open the site sees excerpts.")
        elif count:
            self.stdout.write(
                f"{files} private. {HOW_TO_SEE}\nTo publish them, run this again with --public."
            )
