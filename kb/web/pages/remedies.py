"""Evidence from the threads, grouped by remedy."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q

from kb.models import Evidence, Report
from kb.models.report import visibility
from kb.search.counts.facets import OTHER_REMEDY, OUTCOMES
from kb.search.counts.filters import Filters
from kb.search.counts.selection import NEWEST_FIRST, Selection
from kb.web.pages.charts import reports_in_words
from kb.web.pages.result import Similar

MOST_REMEDIES = 8
# How many reports are quoted for one remedy, by status.
QUOTED = {"worked": 3, "failed": 2, "suggested": 1}
MOST_UNNAMED = 6
MOST_ALSO_SOLVED = 3
COLUMNS = [field.name for field in Evidence._meta.fields]


@dataclass(frozen=True, slots=True)
class Remedy:
    """The counts are of reports, not of replies. The name is empty for remedies that fit no group."""

    name: str
    worked: int
    failed: int
    suggested: int
    excerpts: list[Evidence]
    # Those that select the reports which were counted.
    filters: Filters

    @property
    def tally(self) -> list[tuple[str, str]]:
        """Words such as "worked in 7 reports" and "failed in 2", each with the address of its list."""
        counts = [(status, count) for status in OUTCOMES if (count := getattr(self, status))]
        return [
            (
                f"{status} in {f'{count:,}' if place else reports_in_words(count)}",
                self.filters.plus(**{status: self.name or OTHER_REMEDY}).url(),
            )
            for place, (status, count) in enumerate(counts)
        ]


def anchor_of(evidence: Evidence) -> str:
    """Its place on its report's page. A row's id would change when the report is read again."""
    if evidence.comment is None:
        return "merged-change" if evidence.is_change else "opening-post"
    return f"reply-{evidence.comment + 1}"


def page_of_remedy(url: str, similar: Iterable[Similar]) -> str:
    """Where we quote the reply with this address, if it solved one of these reports."""
    pages = {each.worked.report_id: each.report.pk for each in similar if each.worked and each.cluster}
    found = Evidence.objects.filter(report__in=pages, status=Evidence.Status.WORKED, url=url).last()
    return f"/reports/{pages[found.report_id]}/#{anchor_of(found)}" if found else ""


def group_remedies(corpus: Selection, filters: Filters) -> list[Remedy]:
    """Those that worked most often first, and the ungrouped ones last."""
    reports, signed_in = filters.apply(corpus), corpus.signed_in
    if not reports:
        return []
    counts, newest = reports.cached("remedies", lambda: _count_remedies(reports))
    worked, failed, suggested = counts.values()
    names = sorted(
        {name for tally in counts.values() for name in tally},
        key=lambda name: (-worked.get(name, 0), -suggested.get(name, 0) - failed.get(name, 0), name),
    )
    names = [name for name in names if name][:MOST_REMEDIES] + ([""] if "" in names else [])
    wanted = [
        (report, status, name)
        for name in names
        for status in OUTCOMES
        for report in newest.get((status, name), ())
    ]
    rows = Evidence.objects.filter(
        visibility(signed_in, "report__"), report__in={report for report, _, _ in wanted}
    )
    rows = rows.filter(remedy__in=names).select_related("report").only("report__origin", *COLUMNS)
    found = {(row.report_id, row.status, row.remedy): row for row in rows.reverse()}
    excerpts = defaultdict(list)
    for key in wanted:
        if key in found:
            excerpts[key[2]].append(found[key])
    return [
        Remedy(
            name,
            worked.get(name, 0),
            failed.get(name, 0),
            suggested.get(name, 0),
            excerpts[name][:MOST_UNNAMED],
            filters,
        )
        for name in names
        if excerpts[name]
    ]


def also_solved(reports: Selection, counted: Selection) -> list[tuple[Report, Evidence | None]]:
    """The newest solved reports that have no remedy among those of `counted`, each with what solved it.

    They are duplicates, our summaries, and reports whose main error is another.
    """
    if not reports.count("solved", "yes"):
        return []
    worked = Evidence.objects.filter(status=Evidence.Status.WORKED)
    same_report = Q(report=OuterRef("report"))
    quoted = Exists(counted.failures.filter(same_report, Exists(worked.filter(same_report))))
    ids = reports.where("solved", "yes").narrowed(f"not {counted.key}", Q(~quoted))[:MOST_ALSO_SOLVED]
    if not ids:
        return []
    found = Report.objects.visible(reports.signed_in).filter(pk__in=ids).order_by("summary_of", "-pk")
    shown = worked.filter(visibility(reports.signed_in, "report__"))
    solving = shown.filter(report__in=[report.remedy_from or report.pk for report in found])
    first = {evidence.report_id: evidence for evidence in solving.reverse()}
    return [(report, first.get(report.remedy_from or report.pk)) for report in found]


def _count_remedies(reports: Selection) -> tuple[dict[str, dict[str, int]], dict[tuple[str, str], list[int]]]:
    """The number of reports by status and name, and the newest few of each, to be quoted."""
    stated = reports.rows.filter(report__evidence__isnull=False).order_by(*NEWEST_FIRST)
    having: dict[tuple[str, str], list[int]] = defaultdict(list)
    columns = ("report", "report__evidence__status", "report__evidence__remedy")
    for report, status, name in dict.fromkeys(stated.values_list(*columns)):
        having[status, name].append(report)
    counts: dict[str, dict[str, int]] = {status: {} for status in OUTCOMES}
    newest = {}
    for (status, name), ids in having.items():
        counts[status][name] = len(ids)
        newest[status, name] = ids[: QUOTED[status] if name else MOST_UNNAMED]
    return counts, newest
