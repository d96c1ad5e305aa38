import pytest

import cudakb
from cudakb.diagnosis.diagnose import diagnose
from cudakb.diagnosis.knowledge import knowledge_of
from cudakb.writeups.content import Content, Fix


@pytest.mark.parametrize(
    ("pasted", "said"),
    [
        ("torch is not being compiled with CUDA enabled", "torch"),
        ("no kernel image available for execution", "torch"),
        ("ImportError: /lib/x86_64-linux-gnu/libc.so.6: version `GLIBC_2.32' not found", "flash-attn"),
        ("include/headers.h:12:10: fatal error: Python.h: No such file or directory", "-dev"),
        ("SystemError: PY_SSIZE_T_CLEAN macro must be defined for '#' formats", "triton"),
        ("FAILED: [code=137]", "MAX_JOBS"),
    ],
)
def test_an_error_typed_from_memory_or_pasted_alone_gets_fixes(pasted, said):
    answer = cudakb.diagnose(pasted)
    assert said in answer.fixes[0].body
    assert answer.verdict == "match" or answer.fixes[0].why.startswith("This may not be your problem.")


@pytest.mark.parametrize(
    "pasted",
    [
        "list index out of range",
        "IndexError: list index out of range",
        "AttributeError: 'NoneType' object has no attribute 'start'",
        "pytorch vram",
        "file not found",
        "ImportError: libssl.so.1.1: cannot open shared object file: No such file or directory",
        "compiling the CSV parser\n" * 30
        + "parser.c:12:10: fatal error: Python.h: No such file or directory",
    ],
)
def test_keywords_python_mistakes_and_whole_logs_with_no_gpu_get_none(pasted):
    assert cudakb.diagnose(pasted).fixes == []


@pytest.mark.parametrize(("release", "fixes"), [("0.15.0", 1), ("0.16.0", 0)])
def test_a_near_miss_keeps_to_the_bugs_versions(release, fixes):
    said = "tiles.cc:7:3: error: the tile cache was sealed twice before any tile had been drawn"
    bug = Content(
        "tiles", "Sealed", "build", fixes=(Fix("Unseal", ""),), examples=(said,), applies_to={"vllm": "<0.16"}
    )
    assert len(diagnose(f"vllm=={release}\n{said}", knowledge_of([bug])).fixes) == fixes
