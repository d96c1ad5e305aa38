"""The workbench in a real browser."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from kb.accounts.people import add
from kb.curation.models import Change, Submission, Vote
from kb.models import Cluster, WriteUp
from kb.models.write_up_store import content_of, save_write_up
from kb.search.clustering.update import recluster_all
from kb.search.diagnose import diagnose
from tests.kb.curation.logs import NEIGHBOUR, SAMPLER, STRAY, cluster_of
from tests.support.accounts import sign_in
from tests.support.axe import violations

pytestmark = pytest.mark.django_db(transaction=True)
TITLE = "The sampler reads past its buffer"
PATIENCE = 30_000


@pytest.fixture
def desk(page, live_server, curator, site):
    """The main cluster, opened from the queue."""
    expect.set_options(timeout=PATIENCE)
    sign_in(page, live_server.url, curator)
    page.locator(".queue").get_by_role("link", name="in vLLM").click()
    expect(page.get_by_label("Title", exact=True)).to_be_visible()
    page.wait_for_load_state()
    return page


def press(page, name, then):
    page.get_by_role("button", name=name, exact=True).click()
    expect(page.locator("#notice")).to_contain_text(then)


def paste(page, live_server, log):
    page.goto(live_server.url)
    # Typing would start a search of its own, besides the button's.
    page.locator("main textarea").first.evaluate("(box, log) => { box.value = log }", log)
    page.get_by_role("button", name="Diagnose").click()


def test_a_curator_s_decisions_hold_and_undo_brings_each_back(desk, site, ingest, live_server, browser):
    page = desk
    page.get_by_label("Title", exact=True).fill(TITLE)
    page.get_by_role("button", name="Remove this fix").last.click()
    page.get_by_role("button", name="Add as a fix").dblclick()
    page.get_by_label("Fix title").last.fill("Turn CUDA graphs off")
    page.get_by_role("button", name="Move this fix up").last.click()
    page.get_by_role("tab", name="Preview").click()
    page.get_by_label("Root cause").fill("The buffer is **too short**.")
    expect(page.locator("#panel-preview strong")).to_have_text("too short")
    press(page, "Publish", "Published the write-up")
    write_up = WriteUp.objects.get(title=TITLE)
    assert ([fix["title"] for fix in write_up.fixes][1:]) == ["Turn CUDA graphs off", "Run the sanitizer"]
    assert write_up.references == [site.first.url]

    page.get_by_label("Summary").fill("Typed, and not yet saved.")
    page.get_by_role("tab", name="Neighbours").click()
    page.get_by_role("link", name="Merge in…").click()
    expect(page.get_by_role("dialog")).to_contain_text("will have 5 reports")
    assert violations(page) == []
    press(page, "Merge", "Merged cluster")
    expect(page.locator("#head")).to_contain_text("5 reports")
    page.get_by_role("tab", name="Reports").click()
    page.get_by_role("checkbox", name=site.stray.title).check()
    page.get_by_role("button", name="Split off or move…").click()
    press(page, "Split off", "Split 1 report")
    expect(page.locator("#head")).to_contain_text("4 reports")
    expect(page.get_by_label("Summary")).to_have_value("Typed, and not yet saved.")
    press(page, "Save", "Edited the write-up")
    expect(page.locator("#changes")).to_contain_text("Edited the write-up")
    assert violations(page) == []

    like_main, like_neighbour, like_stray = ingest(SAMPLER, NEIGHBOUR, STRAY)
    recluster_all()
    assert {cluster_of(report) for report in (site.first, site.other, like_main, like_neighbour)} == {
        site.main
    }
    assert cluster_of(site.stray) == cluster_of(like_stray) != site.main
    with browser.new_page() as reader:
        reader.goto(live_server.url + site.neighbour.get_absolute_url())
        assert site.main.get_absolute_url() in reader.url
        paste(reader, live_server, NEIGHBOUR)
        expect(reader.get_by_role("heading", name=TITLE)).to_be_visible()

    page.goto(f"{live_server.url}/curate/changes/")
    for words in ("Split 1 report", "Merged cluster", "Published the write-up"):
        row = page.get_by_role("listitem").filter(has_text=words).last
        row.get_by_role("button", name="Undo").click()
        expect(row).to_contain_text("Undone")
    assert cluster_of(site.stray) == cluster_of(like_stray) == site.main
    assert cluster_of(site.other) == cluster_of(like_neighbour) == site.neighbour
    assert Cluster.objects.get(pk=site.main.pk).write_up is None
    assert {diagnose(log).matches[0].write_up.slug for log in (SAMPLER, NEIGHBOUR)} == {"bad-address"}
    assert violations(page) == []


def test_a_link_that_is_clicked_while_the_page_refreshes_opens_its_dialog(desk):
    held = []
    desk.get_by_role("tab", name="Neighbours").click()
    desk.route("**/curate/**", lambda route: held.append(route) if len(held) < 2 else route.continue_())
    with desk.expect_request(desk.url):
        desk.evaluate("htmx.trigger(document.body, 'curated')")
    with desk.expect_request("**/merge/**"):
        desk.get_by_role("link", name="Merge in…").click()
    expect(desk.locator(".htmx-request")).to_have_count(2)
    refresh, preview = held
    with desk.expect_request_finished(lambda request: request.url == desk.url):
        refresh.continue_()
    desk.evaluate("new Promise(requestAnimationFrame)")
    preview.continue_()
    expect(desk.get_by_role("dialog")).to_contain_text("will have 5 reports")


def test_text_outlives_an_expired_sign_in_and_a_conflict(desk, live_server, curator):
    page, address = desk, desk.url
    page.get_by_label("Summary").fill("My summary.")
    page.context.clear_cookies(name="sessionid")
    page.get_by_role("button", name="Publish").click()
    expect(page.locator("#trouble")).to_contain_text("your text is still here")
    assert all("401" in error for error in page.errors)
    page.errors.clear()

    other = page.context.new_page()
    sign_in(other, live_server.url, curator)
    other.goto(address)
    other.get_by_label("Summary").fill("Their summary.")
    press(other, "Save draft", "Drafted")

    page.get_by_role("button", name="Publish").click()
    expect(page.locator("#conflict")).to_contain_text("Their summary.")
    expect(page.get_by_label("Summary")).to_have_value("My summary.")
    assert violations(page) == []
    press(page, "Publish", "Published")
    expect(page.locator("#head")).to_contain_text("Published")
    assert Change.objects.first().write_up.summary == "My summary."


def test_a_rule_is_tried_while_it_is_typed_and_a_removed_fix_can_be_put_back(desk):
    desk.get_by_role("button", name="Start a rule").first.click()
    expect(desk.locator("#dry-run")).to_contain_text("gain 5 reports")
    desk.get_by_label("A library is one of").fill("vllm")
    expect(desk.locator("#dry-run")).to_contain_text("gain 4 reports")
    desk.get_by_role("button", name="Remove this fix").first.click()
    desk.get_by_role("button", name="Put it back").click()
    expect(desk.get_by_label("Fix title").first).to_have_value("Rerun with launch blocking")


def test_a_reader_votes_and_sends_a_log_from_an_answer(page, live_server, general):
    expect.set_options(timeout=PATIENCE)
    paste(page, live_server, SAMPLER)
    page.get_by_role("button", name="This fixed it").first.click()
    expect(page.locator(".fix-votes").first).to_contain_text("fixed it for 1")
    page.get_by_text("Send my masked log").click()
    page.get_by_role("button", name="Send to the curators").click()
    expect(page.get_by_text("Your log is in the curators' queue")).to_be_visible()
    assert (Vote.objects.count(), Submission.objects.get().text) == (1, SAMPLER)


def test_a_conflict_offers_a_choice_and_the_form_then_shows_what_was_saved(
    page, live_server, curator, general
):
    expect.set_options(timeout=PATIENCE)
    sign_in(page, live_server.url, curator)
    # On a phone the logs come before the form, and fill the first screen.
    page.set_viewport_size({"width": 390, "height": 400})
    page.goto(f"{live_server.url}/curate/writeups/bad-address/")
    page.get_by_label("Summary").fill("A kernel wrote where it must not.")
    page.get_by_label("Title", exact=True).fill("My title")
    page.get_by_label("Fix text").last.fill("It is very slow.")
    was = content_of(general)
    theirs = replace(
        was, title="Their title", summary="A kernel read where it must not.", fixes=was.fixes[1:]
    )
    save_write_up(theirs, state="draft", author=curator)

    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".conflict")).to_contain_text("withdrew it")
    expect(page.locator(".conflict h2")).to_be_in_viewport()
    page.get_by_role("radiogroup", name="Clash 2").get_by_label("Take theirs").check()
    assert violations(page) == []
    expect(page.locator("#head")).to_contain_text("Draft")
    page.get_by_role("button", name="Save draft").click()
    expect(page.get_by_label("Summary")).to_have_value(theirs.summary)
    expect(page.locator(".conflict")).to_have_count(0)
    fixes = (replace(was.fixes[1], body="It is very slow."),)
    assert content_of(WriteUp.objects.get()) == replace(theirs, title="My title", fixes=fixes)

    earlier_message = page.locator('main > .notice[role="status"]')
    expect(earlier_message).to_be_visible()
    page.get_by_role("button", name="Publish").click()
    expect(page.locator("#notice")).to_contain_text("Published")
    expect(earlier_message).to_have_count(0)


CUT_OFF = """() => [...document.querySelectorAll("header a, main button, main .button, main select")]
    .filter((part) => part.getBoundingClientRect().right > innerWidth).map((part) => part.textContent)"""


def test_on_a_phone_nothing_is_cut_off_and_a_reload_makes_no_second_link(
    page, live_server, administrator, site
):
    expect.set_options(timeout=PATIENCE)
    add("a.very.long.name.from.single.sign.on@example.org", "curator")
    page.set_viewport_size({"width": 390, "height": 800})
    sign_in(page, live_server.url, administrator)
    expect(page.get_by_role("banner").get_by_role("link", name="Sources")).to_be_in_viewport(ratio=1)
    page.get_by_role("link", name="Draft a known bug").click()
    expect(page.get_by_label("Source: the address")).to_have_value(site.first.url)
    assert page.evaluate(CUT_OFF) == []
    page.get_by_role("link", name="Use an existing write-up").click()
    page.get_by_label("Find by words").fill("address KERNEL")
    expect(page.locator("#attach option")).to_have_text([site.general.title])

    page.goto(f"{live_server.url}/curate/writeups/")
    assert page.locator(".rows > li > div").first.bounding_box()["width"] > 300
    page.goto(f"{live_server.url}/accounts/people/")
    page.get_by_role("button", name="Create link").click()
    expect(page.locator("#new-link")).to_be_visible()
    page.reload()
    expect(page.get_by_role("status")).to_contain_text("already created")
    expect(page.get_by_role("button", name="Withdraw")).to_have_count(1)
    assert page.evaluate(CUT_OFF) == []
