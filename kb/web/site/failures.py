"""The pages of a cluster and of a write-up."""

from itertools import islice
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from cudakb.diagnosis.fixes import ordered_fixes
from cudakb.reading.codes import by_key
from kb.accounts.roles import is_curator
from kb.models import Cluster, Failure, WriteUp
from kb.models.report import visibility
from kb.models.write_up_store import content_of
from kb.search.clustering.related import related_clusters
from kb.search.counts.filters import Filters
from kb.search.counts.selection import visible_reports
from kb.web.pages.cluster_fix import cluster_fix
from kb.web.pages.listing import list_reports
from kb.web.pages.maintainers import maintainers_view
from kb.web.pages.rankings import rank_clusters, readable_url
from kb.web.pages.remedies import also_solved, group_remedies
from kb.web.pages.scope import Scope, figures
from kb.web.pages.write_up_lists import top_write_ups

MOST_CHILDREN = 10
MOST_CLUSTERS = 200


def cluster_page(request: HttpRequest, pk: int, slug: str = "") -> HttpResponse:
    """The slug is for people and search engines. Any will do, since a title changes as reports arrive."""
    signed_in = request.user.is_authenticated
    cluster = get_object_or_404(
        Cluster.objects.select_related("write_up__parent", "inherited__parent"), pk=pk
    )
    if cluster.successor_id:
        # Not permanent: a merge can be undone.
        return redirect(Filters.from_query(request.GET).url(cluster.current().get_absolute_url()))
    if (seen := cluster.as_seen(signed_in)) is None:
        if is_curator(request.user):
            return redirect(f"/curate/clusters/{pk}/")
        raise Http404
    cluster, scope = seen, Scope.of(request, cluster=str(pk))
    corpus = scope.corpus
    write_up = next((w for w in (cluster.write_up, cluster.inherited) if w and w.is_published), None)
    others = [str(other.pk) for other, _ in related_clusters(cluster, signed_in)]
    sizes = corpus.where("cluster", *others).counts("cluster")
    related = {key: sizes[key] for key in others if key in sizes}
    context = _context(request, scope, write_up) | {
        "maintainers": maintainers_view(scope),
        "cluster": cluster,
        "cluster_fix": cluster_fix(cluster, corpus),
        "canonical": readable_url(cluster),
        "code": by_key(cluster.error),
        "typical": _typical(cluster.typical_id, signed_in),
        "clusters": rank_clusters(corpus, related, Filters()),
    }
    return render(request, "site/cluster.html", context)


def write_up_page(request: HttpRequest, slug: str) -> HttpResponse:
    signed_in = request.user.is_authenticated
    write_up = get_object_or_404(WriteUp.objects.select_related("parent"), slug=slug)
    if not write_up.is_published and not is_curator(request.user):
        # Answers and shares may link to a bundled write-up that was later withdrawn.
        if write_up.is_bundled and write_up.parent:
            return redirect(write_up.parent)
        raise Http404
    scope = Scope.of(request, writeup=slug)
    corpus, reports = scope.corpus, scope.unfiltered
    # A kind gathers the clusters of its known bugs too.
    kin = [other.slug for other in corpus.knowledge.write_ups.values() if other.kind == slug != other.slug]
    own = corpus.failures.filter(write_up__in=[slug, *kin])
    ids = reports.cached(
        "own clusters", lambda: set(map(str, own.values_list("cluster", flat=True).distinct()))
    )
    filters = scope.filters.without("cluster", "writeup")
    sizes = {pk: size for pk, size in filters.apply(corpus).counts("cluster").items() if pk in ids}
    largest = Cluster.objects.filter(pk__in=list(reports.counts("cluster", 1)), typical__write_up=write_up)
    context = _context(request, scope, write_up) | {
        "typical": _typical(largest.values_list("typical", flat=True).first(), signed_in),
        "clusters": rank_clusters(corpus, dict(islice(sizes.items(), MOST_CLUSTERS)), filters),
        "cluster_count": len(sizes),
        "children": top_write_ups(corpus, filters, MOST_CHILDREN, parent=slug),
    }
    return render(request, "site/write_up.html", context)


def what_worked(request: HttpRequest, slug: str) -> HttpResponse:
    """A fragment that the result page loads afterwards, so that a search never waits for the counts."""
    corpus, everybody = visible_reports(request.user.is_authenticated), Filters().plus(primary_writeup=slug)
    # "Upgrade TensorFlow" is no help to a user of PyTorch.
    alike = Filters.from_query(request.GET).plus(primary_writeup=slug)
    grouped = group_remedies(corpus, alike if alike.apply(corpus) else everybody)
    remedies = [remedy for remedy in grouped if remedy.name and remedy.worked]
    return render(request, "site/result/worked.html", {"slug": slug, "remedies": remedies[:4]})


def _context(request: HttpRequest, scope: Scope, write_up: WriteUp | None) -> dict[str, Any]:
    libraries = scope.filters.values.get("library", ())
    leans = scope.corpus.knowledge.leans.get(write_up.slug) if write_up else None
    # A thread's remedies are about its primary failure, not about others that it mentions.
    primary = Filters({f"primary_{facet}": values for facet, values in scope.subject.values.items()})
    return figures(scope) | {
        "write_up": write_up,
        "fixes": ordered_fixes(content_of(write_up).fixes, libraries, (), leans) if write_up else (),
        "remedies": group_remedies(scope.corpus, primary),
        "also_solved": also_solved(scope.unfiltered, primary.apply(scope.corpus)),
        "listing": list_reports(request, scope.unfiltered, scope.subject),
    }


def _typical(pk: int | None, signed_in: bool) -> Failure | None:
    return (
        Failure.objects.filter(visibility(signed_in, "report__"), pk=pk or 0)
        .select_related("report", "signature")
        .first()
    )
