import pytest

from ingest.threads import Comment
from kb.curation.regroup import attach
from kb.models import Cluster, WriteUp
from kb.models.write_up_store import set_local_note
from tests.kb.web.site.logs import OOM, OOM_TITLE, cluster_of, thread
from tests.kb.web.site.reading import links_of, listed, text_of

SOLVED = "I solved it by reducing the batch size to 2."


FAILED = "I tried reducing the batch size but it did not help."


@pytest.fixture
def url(corpus):
    return cluster_of(corpus[0]).get_absolute_url()


def test_a_cluster_shows_its_inherited_write_up_its_traceback_and_its_reports(url, client):
    response = client.get(url)
    for part in (
        OOM_TITLE,
        "Inherited",
        "model-written",
        "Root cause",
        "Lower the batch size or the input size",
        "A typical traceback",
        "1 undated",
    ):
        assert part in text_of(response)
    assert "general" not in text_of(response).partition("Root cause")[0]
    assert listed(response) == [
        "Evaluation fills the card",
        "Fine-tuning stops",
        "Memory trouble with no date",
    ]
    assert "CUDA out of memory" in response.content.decode().partition("</title>")[0]


def test_an_attached_and_reviewed_write_up_carries_neither_notice(corpus, url, client, curator):
    WriteUp.objects.filter(slug="oom-runtime").update(state="reviewed")
    attach(cluster_of(corpus[0]), WriteUp.objects.get(slug="oom-runtime"), curator)
    text = text_of(client.get(url))
    assert "Inherited" not in text and "model-written" not in text and "has reviewed" in text
    assert len(listed(client.get("/writeups/oom-runtime/"))) == 3
    assert listed(client.get("/writeups/oom-torch/")) == []


def test_a_write_ups_page_says_which_error_a_fix_is_for(starter, client):
    said = "Try it first if the log shows"
    page = text_of(client.get("/writeups/oom-torch/"))
    assert f"{said} in profile_run" in page
    answer = text_of(client.post("/diagnose/", {"text": f"in profile_run\n{OOM}"}))
    assert "start-up test batch" in answer and said not in answer


def test_a_cluster_with_no_write_up_says_so(ingest, client):
    (report,) = ingest(OOM)
    assert "No write-up fits this cluster" in text_of(client.get(cluster_of(report).get_absolute_url()))


def test_the_readable_address_is_the_canonical_one(url, client):
    canonical = client.get(url).context["canonical"]
    assert canonical.startswith(url) and "out-of-memory" in canonical
    assert client.get(canonical).status_code == 200


def test_a_retired_cluster_redirects_but_not_for_good(corpus, url, client):
    retired = Cluster.objects.create(error="torch-oom", successor=cluster_of(corpus[0]))
    response = client.get(retired.get_absolute_url() + "?solved=yes")
    assert (response.status_code, response.url) == (302, f"{url}?solved=yes")


@pytest.mark.parametrize(
    ("query", "titles"),
    [
        ("solved=yes", ["Fine-tuning stops"]),
        ("version=torch:2.1", ["Evaluation fills the card"]),
        ("library=transformers&solved=no&since=2024-02", ["Evaluation fills the card"]),
        ("library=vllm", []),
    ],
)
def test_its_reports_can_be_filtered(url, client, query, titles):
    assert listed(client.get(f"{url}?{query}")) == titles


def test_the_local_note_is_on_top_and_the_librarys_advice_first(url, client):
    set_local_note(WriteUp.objects.get(slug="oom-torch"), "Ask for the large queue.")
    for address in (url, "/writeups/oom-torch/"):
        response = client.get(f"{address}?library=comfyui")
        body = text_of(response)
        assert body.index("Ask for the large queue.") < body.rindex("PyTorch needed one more block")
        assert response.context["fixes"][0].libraries == ("comfyui",)


def test_like_remedies_are_grouped_and_each_report_counts_once(starter, ingest, client):
    replies = [[SOLVED], [SOLVED, "Reducing the batch size fixed it for me too."], [FAILED]]
    reports = ingest(*(thread(replies=some) for some in replies))
    ingest(thread(replies=[SOLVED]), private=True)
    response = client.get(cluster_of(reports[0]).get_absolute_url())
    assert "worked in 2 reports, failed in 1" in text_of(response) and "Found automatically" in text_of(
        response
    )
    assert len(response.context["remedies"]) == 1
    assert "worked in 2 reports, failed in 1" in text_of(client.get("/writeups/oom-torch/worked/"))


def test_a_stack_overflow_answer_is_credited_and_its_links_are_followed(starter, ingest, client):
    answer = Comment(
        SOLVED,
        url="https://stackoverflow.com/a/2",
        author="answerer",
        author_url="https://stackoverflow.com/users/2",
        license="CC BY-SA 4.0",
        accepted=True,
    )
    question = {
        "url": "https://stackoverflow.com/questions/1",
        "author": "asker",
        "author_url": "https://stackoverflow.com/users/1",
        "license": "CC BY-SA 3.0",
    }
    (report,) = ingest(thread(replies=[answer], **question))
    owed = {
        answer.url,
        answer.author_url,
        report.url,
        report.author_url,
        *(f"https://creativecommons.org/licenses/by-sa/{v}/" for v in ("3.0", "4.0")),
    }
    pages = [cluster_of(report).get_absolute_url(), "/writeups/oom-torch/", f"/reports/{report.pk}/"]
    for response in (*map(client.get, pages), client.post("/diagnose/", {"text": OOM})):
        assert owed <= set(links_of(response)) and b"nofollow" not in response.content
        assert "by answerer" in text_of(response) and "by asker" in text_of(response)


def test_only_curators_get_links_to_curate_and_see_drafts(url, client, curator, reader):
    WriteUp.objects.filter(slug="oom-jax").update(state="draft")
    client.force_login(reader)
    assert links_of(client.get(url), "/curate/") == [] and client.get("/writeups/oom-jax/").status_code == 404
    client.force_login(curator)
    assert f"/curate{url}" in links_of(client.get(url))
    assert "/curate/writeups/oom-jax/" in links_of(client.get("/writeups/oom-jax/"))


def test_a_withdrawn_bundled_write_up_leads_to_its_parent(url, client):
    withdrawn = WriteUp.objects.filter(slug="oom-jax")
    withdrawn.update(state="draft", parent=WriteUp.objects.get(slug="oom-torch"))
    assert client.get("/writeups/oom-jax/").url == "/writeups/oom-torch/"
    withdrawn.update(starter_digest="")
    assert client.get("/writeups/oom-jax/").status_code == 404
