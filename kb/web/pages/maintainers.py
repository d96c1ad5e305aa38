"""What a maintainer wants of a library's or a cluster's reports: open issues, duplicates and regressions."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import Case, When

from kb.models import Report
from kb.search.counts.facets import STATES
from kb.search.counts.regressions import Regression, only_regressions, regressions
from kb.search.counts.selection import NEWEST_FIRST, Selection
from kb.web.pages.rankings import Ranked, rank_clusters
from kb.web.pages.scope import Scope

GROUPS_A_PAGE = 5
MOST_ISSUES = 3
# On a cluster's page, which has one group.
MOST_ISSUES_ALONE = 10
MOST_REGRESSIONS = 5


@dataclass(frozen=True, slots=True)
class AlikeIssues:
    """The open issues of one cluster."""

    cluster: Ranked
    newest: list[Report]
    solved: Report | None


@dataclass(frozen=True, slots=True)
class MaintainersView:
    # "open" and "closed", each with its number of reports.
    states: list[tuple[str, int]]
    page: "Page[Any]"
    groups: list[AlikeIssues]
    regression_count: int
    regressions: list[tuple[Report, Regression]]


def maintainers_view(scope: Scope, page_number: str | None = None) -> MaintainersView:
    any_state = scope.reports("state")
    states = [(state, count) for state in STATES if (count := any_state.count("state", state))]
    only_cluster = scope.subject.first("cluster")
    filters = scope.combined("cluster").plus(state="open")
    opened = filters.apply(scope.corpus)
    alike = opened.cached(f"alike issues {only_cluster}", lambda: _alike(opened, scope.corpus, only_cluster))
    page = Paginator(alike, GROUPS_A_PAGE).get_page(page_number)
    most = MOST_ISSUES_ALONE if only_cluster else MOST_ISSUES

    suspected = scope.reports("regression")
    regressed = regressions(suspected)
    newest = only_regressions(suspected)[:MOST_REGRESSIONS] if regressed else []
    wanted = {*newest, *(pk for _, issues, solved in page for pk in (*issues[:most], solved))}
    reports = Report.objects.visible(scope.corpus.signed_in).defer("environment", "tags").in_bulk(wanted)
    ranked = rank_clusters(scope.corpus, {str(cluster): len(issues) for cluster, issues, _ in page}, filters)
    groups = [
        AlikeIssues(cluster, [reports[pk] for pk in issues[:most] if pk in reports], reports.get(solved))
        for cluster, (_, issues, solved) in zip(ranked, page, strict=True)
    ]
    shown = [(reports[pk], regressed[pk]) for pk in newest if pk in reports]
    return MaintainersView(states, page, groups, len(regressed), shown)


def _alike(opened: Selection, corpus: Selection, only_cluster: str) -> list[tuple[int, list[int], int]]:
    """Each cluster's id, its open issues, and a solved report or 0. The largest come first."""
    issues: dict[int, dict[int, str]] = defaultdict(dict)
    rows = opened.failures.filter(cluster=int(only_cluster)) if only_cluster else opened.failures
    for cluster, report, origin in rows.order_by(*NEWEST_FIRST).values_list(
        "cluster", "report", "report__origin"
    ):
        issues[cluster][report] = origin
    solved = _solved_reports(corpus, issues)
    groups = [
        (cluster, list(ids), solved.get(cluster, 0))
        for cluster, ids in issues.items()
        if len(ids) > 1 or cluster in solved
    ]
    return sorted(groups, key=lambda group: (-len(group[1]), not group[2]))


def _solved_reports(corpus: Selection, issues: dict[int, dict[int, str]]) -> dict[int, int]:
    """One for each cluster, from the same project as its newest open issue if possible.

    Best among those is one that a change closed, then a closed thread, then the newest.
    """
    solved = corpus.failures.filter(primary=True, solved=True, cluster__in=issues, report__remedy_from=None)
    standing = Case(When(report__closed_by__isnull=False, then=0), When(state="closed", then=1), default=2)
    rows = solved.order_by(standing, *NEWEST_FIRST).values_list("cluster", "report", "report__origin")
    own: dict[int, int] = {}
    others: dict[int, int] = {}
    for cluster, report, origin in rows:
        if issues[cluster].keys() != {report}:
            (own if origin == next(iter(issues[cluster].values())) else others).setdefault(cluster, report)
    return others | own
