"""The site in Chromium. The `page` fixture fails a test on any console error, a CSP violation included."""

import re

import pytest

from kb.models import Failure
from tests.kb.web.site.logs import ILLEGAL_ACCESS, OOM, OOM_TITLE, cluster_of, thread
from tests.support.archives import PNG
from tests.support.axe import violations

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

DROP = """async text => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "job.log"));
    document.querySelector("#log").dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
}"""


@pytest.fixture
def site(live_server, corpus, page):
    """The site's address. No page may ask another host for anything."""
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    yield live_server.url
    assert [url for url in requested if not url.startswith(live_server.url)] == []


def paste(page, text):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.get_by_label("Your log").press("ControlOrMeta+v")


def answer(page):
    return page.get_by_role("heading", name=OOM_TITLE)


@pytest.mark.parametrize("size", [(1280, 800), (390, 844)], ids=["desktop", "phone"])
def test_a_paste_shows_the_answer_why_and_the_first_fix_without_scrolling(site, page, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    page.goto(site)
    paste(page, OOM)
    first_fix = page.get_by_text("Reduce the Trainer's batch sizes").locator("visible=true").first
    for part in (answer(page), page.get_by_text("Why this answer"), first_fix):
        expect(part).to_be_in_viewport(ratio=1)
    assert page.url == f"{site}/"
    assert "memory" not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")


def test_a_dropped_file_is_answered_each_paste_replaces_the_last_and_a_fix_can_be_copied(site, page):
    page.goto(site)
    page.evaluate(DROP, OOM)
    expect(answer(page)).to_be_visible()
    paste(page, ILLEGAL_ACCESS)
    expect(page.locator(".line.decisive")).to_contain_text("illegal memory access")
    paste(page, OOM)
    expect(answer(page)).to_be_visible()
    expect(page.get_by_label("Your log")).to_have_value(OOM)

    page.get_by_role("button", name="Copy").first.click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()").startswith("args = TrainingArguments(")


def test_a_file_over_the_limit_is_not_sent_and_a_lost_connection_keeps_the_paste(site, page, settings):
    settings.MAX_PASTE_BYTES = 2**20
    page.goto(site)
    page.evaluate(DROP, "x" * (2**20 + 1))
    expect(page.get_by_role("alert")).to_contain_text("limit of 1 MB")

    page.context.set_offline(True)
    paste(page, OOM)
    expect(page.get_by_role("alert")).to_contain_text("could not be reached")
    expect(page.get_by_label("Your log")).to_have_value(OOM)
    page.errors.clear()


def test_the_keyboard_alone_gets_an_answer_and_back_returns_to_it(site, page):
    page.goto(site)
    expect(page.get_by_label("Your log")).to_be_focused()
    page.keyboard.type("torch.OutOfMemoryError: CUDA out of memory.")
    page.keyboard.press("Control+Enter")
    answer(page).get_by_role("link").press("Enter")
    page.wait_for_url("**/writeups/oom-torch/")
    page.go_back()
    expect(page.locator("#result")).to_contain_text(OOM_TITLE)


def test_browsing_from_a_library_reaches_its_fix_and_back_undoes_a_filter(site, page):
    page.goto(site)
    page.get_by_role("navigation", name="Main").get_by_role("link", name="Libraries").click()
    page.get_by_role("link", name=re.compile("^Transformers")).click()
    page.get_by_role("link", name=OOM_TITLE).click()
    expect(page.locator("#fix-1")).to_contain_text("per_device_train_batch_size")

    page.goto(f"{site}/reports/")
    page.get_by_label("Status").select_option("yes")
    page.get_by_role("button", name="Filter").click()
    expect(page).to_have_url(f"{site}/reports/?solved=yes#reports")
    expect(page.locator(".entries > li")).to_have_count(1)
    page.go_back()
    expect(page.locator(".entries > li")).to_have_count(5)
    expect(page.get_by_label("Status")).to_have_value("")


def test_the_dashboards_marks_have_tooltips_and_lead_to_their_lists(site, page):
    for mark, tip, count in [
        (".timeline a", "Feb 2023: 1 report", 1),
        (".heat td a[href*=transformers]", "Out of memory: 3 reports", 3),
    ]:
        page.goto(f"{site}/dashboard/")
        page.locator(mark).first.scroll_into_view_if_needed()
        page.locator(mark).first.hover()
        expect(page.locator(".tooltip")).to_contain_text(tip)
        page.locator(mark).first.click()
        expect(page.locator(".entries > li")).to_have_count(count)
    page.goto(f"{site}/dashboard/")
    page.locator("#top .entry-title").first.click()
    expect(answer(page)).to_be_visible()


def test_a_maintainer_types_a_version_and_copies_a_reply(site, page, ingest):
    [report] = ingest(thread(f"vllm==0.15.0\n{ILLEGAL_ACCESS}", "Sampler overruns", state="open"))
    page.goto(f"{site}/libraries/vllm/")
    page.get_by_label("Version or GPU").fill("vllm 0.15.0")
    page.keyboard.press("Enter")
    row = page.locator("#reports .entries > li")
    expect(row).to_have_count(1)
    expect(row.get_by_role("link", name="Sampler overruns")).to_have_accessible_name(
        re.compile("leaves this site")
    )
    row.get_by_role("link", name="Copy as a reply").click()
    expect(row).to_contain_text("Copied")
    assert f"({site}/writeups/illegal-access/)" in page.evaluate("navigator.clipboard.readText()")

    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(f"{site}/dashboard/")
    page.get_by_text("As a table").click()
    boxes = [link.bounding_box() for link in page.locator("#over-time a:visible:not(p a)").all()]
    assert len(boxes) > 10 and min(min(box["width"], box["height"]) for box in boxes) >= 24
    Failure.objects.update(excerpt="an earlier line\n" * 60 + ILLEGAL_ACCESS)
    page.goto(f"{site}/reports/{report.pk}/")
    expect(page.locator(".traceback mark")).to_be_in_viewport()


def test_a_log_is_previewed_masked_shared_and_deleted(site, page):
    page.goto(site)
    paste(page, OOM.replace("/opt/env", "/home/ada/env"))
    page.get_by_role("button", name="Share").click()
    expect(page.get_by_label("The text that will be stored")).to_have_value(re.compile("/home/user/env"))
    page.get_by_role("button", name="Create the link").click()
    link = page.locator("#share-link").inner_text()
    page.goto(link)
    expect(answer(page)).to_be_visible()
    assert "/ada/" not in page.content()
    page.go_back()
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_role("heading", name="deleted")).to_be_visible()
    assert page.request.get(link).status == 404


def test_searching_and_browsing_work_without_javascript(site, browser):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(site)
        page.get_by_label("Your log").fill(OOM)
        page.get_by_role("button", name="Diagnose").click()
        expect(answer(page)).to_be_visible()
        page.get_by_label("Search by keyword").fill("crash")
        page.keyboard.press("Enter")
        page.get_by_label("Library").select_option("vllm")
        page.get_by_role("button", name="Filter").click()
        expect(page.locator("#reports .entries > li")).to_have_count(2)


def test_no_page_has_an_axe_violation_or_scrolls_sideways(site, page, corpus):
    problems = []

    def check():
        for scheme, width in (("light", 1280), ("dark", 390)):
            page.emulate_media(color_scheme=scheme)
            page.set_viewport_size({"width": width, "height": 800})
            problems.extend((page.url, scheme, *violation) for violation in violations(page))
            if page.evaluate("document.documentElement.scrollWidth") > width:
                problems.append((page.url, scheme, "too wide"))

    for path in (
        "/examples/nccl-timeout/", cluster_of(corpus[0]).get_absolute_url(), "/writeups/guide-nccl/", "/libraries/",
        "/libraries/vllm/", "/families/", "/errors/xid/", "/errors/cuda/700/", f"/reports/{corpus[0].pk}/",
        "/search/?q=crash&since=2023-01", "/dashboard/", "/privacy/", "/",
    ):  # fmt: skip
        page.goto(site + path)
        check()
    paste(page, "pytorch vram")
    page.get_by_role("button", name="Share").click(trial=True)
    check()
    for button in ("Share", "Create the link", "Delete"):
        with page.expect_navigation():
            page.get_by_role("button", name=button).click()
        check()
    assert problems == []


def test_a_dropped_folder_is_read_and_an_image_is_refused(site, page, tmp_path):
    def drop(path):
        data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
        session = page.context.new_cdp_session(page)
        for step in ("dragEnter", "dragOver", "drop"):
            session.send("Input.dispatchDragEvent", {"type": step, "x": 600, "y": 300, "data": data})

    (tmp_path / "logs" / "rank1").mkdir(parents=True)
    (tmp_path / "logs" / "0.log").write_text("waiting\nstill waiting")
    (tmp_path / "logs" / "rank1" / "err.log").write_text(OOM)
    (tmp_path / "logs" / "loss.png").write_bytes(PNG)
    page.goto(site)

    drop(tmp_path / "logs")
    expect(answer(page)).to_be_visible()
    expect(page.locator("p.decisive")).to_contain_text("Line 6 of logs/rank1/err.log")
    expect(page.locator("#uploads")).to_contain_text("logs/loss.png is a PNG image")
    drop(tmp_path / "logs" / "loss.png")
    expect(page.get_by_role("alert")).to_contain_text("loss.png is a PNG image, not text.")
    expect(answer(page)).to_have_count(0)
    assert all("415" in error for error in page.errors)
    page.errors.clear()
