from dataclasses import replace

import pytest

from cudakb.diagnosis.answer import as_answer
from cudakb.diagnosis.diagnose import diagnose
from cudakb.diagnosis.knowledge import knowledge_of
from cudakb.writeups.content import Content, Fix
from cudakb.writeups.rules import Rule

ACCESS = "RuntimeError: CUDA error: an illegal memory access was encountered"
FRAME = '  File "/e/site-packages/vllm/tile_cache.py", line 3, in seal\n'
SEALED = "ValueError: the tile cache was sealed twice"
THREAD = "https://example.org/team/app/issues/7"
FAULT = Content(
    "fault",
    "A fault",
    "kernel-fault",
    rules=(Rule(errors=("cuda:700",)),),
    fixes=(Fix("Find the kernel", ""),),
)
MEMORY = Content(
    "memory",
    "No memory",
    "memory",
    rules=(Rule(errors=("torch-oom",)),),
    fixes=(Fix("Use less", ""), Fix("Ask for less at once", "", when=("oom_request_exceeds_gpu",))),
)
BUG = Content(
    "tiles",
    "The tile cache is sealed twice",
    "kernel-fault",
    parent="fault",
    rules=(Rule(near=("tile_cache",), none=("sealed",)), Rule(any=("tile cache was sealed twice",))),
    fixes=(Fix("Turn the cache off", ""),),
    applies_to={"vllm": "<0.15.1"},
    fixed_in="vllm 0.15.1",
    source={"url": THREAD, "confirmed_by": "maintainer"},
)


def answer(log, *bugs):
    return as_answer(diagnose(log, knowledge_of([FAULT, MEMORY, *bugs])))


def outcome(log, *bugs):
    found = answer(log, *bugs)
    return found.verdict, found.matches[0].slug if found.matches else None


def test_the_known_bugs_fix_comes_before_its_kinds_with_its_source_and_release():
    found = answer(f"vLLM API server version 0.15.0\n{FRAME}{ACCESS}", BUG)
    assert (found.matches[0].slug, found.matches[0].kind) == ("tiles", "fault")
    assert [(fix.title, fix.source) for fix in found.fixes] == [
        ("Turn the cache off", THREAD),
        ("Find the kernel", "/writeups/fault/"),
    ]
    assert "vllm: you have 0.15.0; fixed in 0.15.1." in found.fixes[0].why


def test_a_version_outside_its_range_rules_it_out():
    assert outcome(f"vLLM API server version 0.15.1\n{FRAME}{ACCESS}", BUG) == ("match", "fault")


def test_a_child_must_also_fit_its_parent():
    log = f"{FRAME}torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB"
    assert outcome(log, BUG) == ("match", "memory")


def test_a_tie_between_known_bugs_falls_back_to_their_kind():
    found = answer(FRAME + ACCESS, BUG, replace(BUG, slug="another"))
    assert [(m.slug, m.certain) for m in found.matches] == [
        ("fault", True),
        ("another", False),
        ("tiles", False),
    ]


def test_a_tie_between_kinds_is_no_match():
    assert outcome(ACCESS, replace(FAULT, slug="another"))[0] == "unsure"


def test_a_fact_that_the_bug_needs_is_asked_for():
    bug = replace(BUG, applies_to={"gpu": ["H20"]}, needs=("gpu",))
    found = answer(FRAME + ACCESS, bug)
    assert found.matches[0].slug == "fault"
    assert "With H20" in next(finding.text for finding in found.findings if finding.code == "fact_needed")
    assert outcome(f"GPU 0: NVIDIA H20\n{FRAME}{ACCESS}", bug) == ("match", "tiles")


def test_a_clue_may_stand_anywhere_in_the_log():
    bug = replace(BUG, rules=(Rule(any=("illegal memory access",), log=("TILES=fast",)),))
    filler = "step done, loss falling\n" * 500
    assert outcome(f"TILES=fast\n{filler}{ACCESS}", bug) == ("match", "tiles")
    assert outcome(filler + ACCESS, bug) == ("match", "fault")


def test_a_wording_that_only_a_known_bug_has_is_a_failure():
    found = answer(f"starting\n[rank1]: {SEALED}", BUG)
    assert (found.verdict, found.decisive_line.number, found.failures[0].family) == (
        "match",
        2,
        "kernel-fault",
    )
    assert outcome(f"starting\n{SEALED}") == ("no_failure", None)


def test_the_decisive_line_is_the_one_with_the_bugs_own_wording():
    other = replace(BUG, slug="other", rules=(Rule(any=("vllm/tile_cache.py",), log=("never printed",)),))
    assert answer(FRAME + SEALED, BUG, other).decisive_line.text == SEALED


@pytest.mark.parametrize(
    "log",
    [
        '    raise ValueError("the tile cache was sealed twice")\nKeyError: 3',
        '  1335  if str(e) == "the tile cache was sealed twice":\nKeyError: 3',
        "UserWarning: the tile cache was sealed twice\nKeyError: 3",
        "an ordinary line of a program's output\n" * 80 + SEALED,
        "an ordinary line of a program's output\n" * 80 + FRAME + SEALED,
    ],
)
def test_such_a_wording_is_doubted_in_code_in_a_warning_and_far_from_any_gpu(log):
    assert outcome(log, BUG) == ("unsure", "tiles")


@pytest.mark.parametrize("sign", ["Loaded on the GPU\n", FRAME.replace("vllm", "xformers")])
def test_such_a_wording_is_sure_in_a_long_log_beside_a_sign_of_the_gpu(sign):
    assert outcome("an ordinary line of output\n" * 80 + sign + SEALED, BUG) == ("match", "tiles")


@pytest.mark.parametrize(
    ("start", "verdict"), [("", "match"), ("[^2]: ", "unsure"), ("- [ ] Fix ", "unsure")]
)
def test_an_error_named_once_in_a_long_posts_note_is_doubted(start, verdict):
    post = "A sentence about the speed of the server.\n" * 100 + f"{start}CUDA out of memory."
    assert outcome(post) == (verdict, "memory")


def test_what_the_logs_own_numbers_prove_comes_before_the_known_bug():
    log = (
        f"{FRAME}torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 90.00 GiB. GPU 0 has a total "
        "capacity of 23.65 GiB of which 20.00 GiB is free."
    )
    titles = [fix.title for fix in answer(log, replace(BUG, parent="memory", family="memory")).fixes]
    assert titles == ["Ask for less at once", "Turn the cache off", "Use less"]


def test_a_setting_that_the_known_bug_gives_is_not_given_again_by_its_kind():
    body = "```bash\nexport TILE_MODE=plain\n```"
    kind = replace(FAULT, fixes=(Fix("Use plain tiles", body), *FAULT.fixes))
    bug = replace(BUG, fixes=(Fix("Set the tile mode", body),))
    found = as_answer(diagnose(FRAME + ACCESS, knowledge_of([kind, bug])))
    assert [fix.title for fix in found.fixes] == ["Set the tile mode", "Find the kernel"]


def test_an_upgrade_that_pip_does_not_make_is_given_once_too():
    kind = replace(FAULT, fixes=(Fix("Update the driver", "Reboot afterwards."), *FAULT.fixes))
    bug = replace(BUG, fixes=(Fix("Upgrade the NVIDIA driver to 570 or later", ""),))
    found = as_answer(diagnose(FRAME + ACCESS, knowledge_of([kind, bug])))
    assert [fix.title for fix in found.fixes] == [bug.fixes[0].title, "Find the kernel"]


def test_a_release_that_should_have_mended_it_casts_doubt():
    found = answer(f"vLLM API server version 0.16.0\n{FRAME}{ACCESS}", replace(BUG, applies_to={}))
    assert "fixed in vllm 0.15.1 and you have 0.16.0, so your cause may differ" in found.fixes[0].why


@pytest.mark.parametrize(
    ("level", "first"), [("", "unknown"), ("INFO ", "torch-oom"), ("UserWarning: ", "torch-oom")]
)
def test_a_line_just_before_a_known_error_leads_unless_the_program_went_on(level, first):
    said = SEALED.partition(": ")[2]
    log = f"{level}{said}\ntorch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB"
    assert answer(log, BUG).failures[0].error == first


@pytest.mark.parametrize(
    ("later", "errors"),
    [
        ("torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB", ["torch-oom", "unknown"]),
        ("Watchdog caught collective operation timeout: WorkNCCL(SeqNum=7)", ["unknown", "nccl:timeout"]),
    ],
)
def test_a_known_error_stays_first_unless_it_only_waited(later, errors):
    assert [
        failure.error for failure in answer(SEALED + "\nstep done" * 9 + f"\n{later}", BUG).failures
    ] == errors


def test_the_decisive_line_is_the_exception_and_not_the_code_that_raises_it():
    bug = replace(BUG, rules=(Rule(all=("RuntimeError", "tile cache is sealed")),))
    log = '    raise RuntimeError("tile cache is sealed")\nRuntimeError: tile cache is sealed'
    assert [failure.number for failure in answer(FRAME + log, bug).failures] == [3]
