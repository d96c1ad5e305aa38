import sys
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from ingest.older_jobs import adopt_older_logs
from kb.backup.archive import TransferError
from kb.backup.restore import restore
from kb.backup.summary import summarise
from kb.models import Report
from kb.models.statistics import refresh_statistics
from kb.project.prepare import prepare_summaries


class Command(BaseCommand):
    help = "Load a file that `cudakb export` wrote."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", help="- is standard input")
        parser.add_argument("--replace", action="store_true", help="destroy this install's own data")

    def handle(self, file: str, replace: bool, **options: Any) -> None:
        try:
            source = sys.stdin.buffer if file == "-" else Path(file).open("rb")  # noqa: SIM115
        except OSError as error:
            raise CommandError(f"{file} cannot be read: {error.strerror}.") from None
        try:
            with source:
                counts = restore(source, replace=replace)
        except TransferError as error:
            raise CommandError(f"Nothing was restored from {file}. {error}") from None
        adopt_older_logs()
        prepare_summaries()
        refresh_statistics(Report.objects.count())
        self.stdout.write(f"Restored {summarise(counts)}.")
