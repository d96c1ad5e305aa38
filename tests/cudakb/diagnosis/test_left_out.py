import pytest

import cudakb
from cudakb.diagnosis.diagnose import diagnose
from cudakb.diagnosis.knowledge import knowledge_of
from cudakb.writeups.content import Content, Fix
from cudakb.writeups.rules import Rule

ACCESS = "RuntimeError: CUDA error: an illegal memory access was encountered"
FOOTER = "For debugging consider passing CUDA_LAUNCH_BLOCKING=1."
P2P = Fix("Set `NCCL_P2P_DISABLE=1`", "")
EAGER = Fix(
    "Serve without graphs",
    "```bash\nvllm serve MODEL --enforce-eager\npython -m sglang.launch_server --disable-cuda-graph\n```",
)
SEGMENTS = Fix("Let segments grow", "```bash\nexport PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True\n```")
BLOCKING = Fix("Find the call", "```bash\nCUDA_LAUNCH_BLOCKING=1 python train.py\n```")
UPGRADE = Fix("Upgrade vLLM to 0.15.1 or later", "")


def is_listed(fix, log):
    kind = Content("fault", "A fault", "kernel-fault", rules=(Rule(errors=("cuda:700",)),), fixes=(fix,))
    found = diagnose(f"{log}\n{ACCESS}", knowledge_of([kind]))
    assert len(found.fixes) == len(found.matches[0].fixes) == 1 - len(found.left_out)
    return bool(found.fixes)


@pytest.mark.parametrize(
    ("fix", "log"),
    [
        (P2P, "export NCCL_P2P_DISABLE=1"),
        (P2P, "set NCCL_P2P_DISABLE=1"),
        (P2P, "$ NCCL_DEBUG=INFO NCCL_P2P_DISABLE=1 torchrun train.py"),
        (P2P, 'os.environ["NCCL_P2P_DISABLE"] = "1"'),
        (P2P, "node1:7:7 [0] NCCL INFO NCCL_P2P_DISABLE set by environment to 1."),
        (P2P, "I have already tried NCCL_P2P_DISABLE=1 but it did not help."),
        (P2P, "It fails even with `NCCL_P2P_DISABLE=1`."),
        (EAGER, "vLLM API server version 0.15.0\nvllm serve m --enforce-eager --port 80"),
        (EAGER, "vLLM API server version 0.15.0\nnon-default args: {'enforce_eager': True}"),
        (SEGMENTS, "PYTORCH_CUDA_ALLOC_CONF=max_split_size_mb:64,expandable_segments:True"),
        (BLOCKING, "environment: gpu number: 1 export CUDA_LAUNCH_BLOCKING=1 export A=1"),
        (Fix("Pass `--no-enable-prefix-caching`", ""), "config: seed=0, enable_prefix_caching=False"),
        (Fix("Use `--attention-backend triton`", ""), "serve --attention-backend=triton"),
        (Fix("Use eager attention", '`load(attn_implementation="eager")`'), "attn_implementation='eager'"),
        (UPGRADE, "vllm==0.15.1"),
        (UPGRADE, "vLLM API server version 0.16.0"),
        (Fix("Upgrade PEFT", '`pip install -U "peft>=0.14"`'), "peft==0.15.0"),
        (Fix("Go back to PyTorch 2.8", ""), "PyTorch version: 2.8.0+cu128"),
        (Fix("On Windows, enlarge the page file", ""), "OS: Ubuntu 22.04"),
        (Fix("Add the DLL folder on Windows", ""), "loading /usr/lib/libcudart.so.12"),
        (Fix("On Linux, reinstall", ""), r'File "C:\app\main.py", line 3'),
    ],
)
def test_a_fix_that_was_tried_or_cannot_apply_is_left_out(fix, log):
    assert not is_listed(fix, log)


@pytest.mark.parametrize(
    ("fix", "log"),
    [
        (P2P, "NCCL_P2P_DISABLE=0"),
        (P2P, "MY_NCCL_P2P_DISABLE=1"),
        (P2P, "# export NCCL_P2P_DISABLE=1"),
        (P2P, 'Please set `NCCL_P2P_DISABLE="1"` and start again.'),
        (P2P, "Set NCCL_P2P_DISABLE=1 to turn this off."),
        (P2P, "If this hangs, run:\n  export NCCL_P2P_DISABLE=1"),
        (P2P, "It cannot start. Example: `NCCL_P2P_DISABLE=1 python train.py`"),
        (P2P, "Turn it off, e.g. NCCL_P2P_DISABLE=1"),
        (P2P, "I have not tried NCCL_P2P_DISABLE=1."),
        (P2P, "Have you tried NCCL_P2P_DISABLE=1?"),
        (P2P, "I set NCCL_P2P_DISABLE=1 and it works."),
        (EAGER, "vLLM API server version 0.15.0\nconfig: enforce_eager=False"),
        (
            EAGER,
            "vLLM API server version 0.15.0\nset 'enforce_eager=True' or use '--enforce-eager' in the CLI",
        ),
        (EAGER, "vLLM API server version 0.15.0\nusage: vllm [--enforce-eager]"),
        (SEGMENTS, "If memory is large try setting\nPYTORCH_CUDA_ALLOC_CONF=expandable_segments:True"),
        (BLOCKING, FOOTER),
        (BLOCKING, f"export CUDA_LAUNCH_BLOCKING=1\n{ACCESS}\n{FOOTER}"),
        (Fix("Use one GPU", "`CUDA_VISIBLE_DEVICES=0`"), "CUDA_VISIBLE_DEVICES=0,1 python a.py"),
        (Fix("Lower `--max-num-seqs`", ""), "vllm serve m --max-num-seqs 256"),
        (Fix('Remove `device_map="auto"`', ""), 'load(device_map="auto")'),
        (Fix("Turn caching off", "Remove `--enable-caching`."), "serve --enable-caching"),
        (Fix("Rebuild", "`pip install x --no-cache-dir`"), "pip install y --no-cache-dir"),
        (UPGRADE, "vllm==0.15.0"),
        (UPGRADE, "Please upgrade to vllm 0.16.0"),
        (Fix("Go back to PyTorch 2.8", ""), "PyTorch version: 2.9.0+cu128"),
        (Fix("On Windows, enlarge the page file", ""), ""),
        (Fix("Raise the limit on Windows", ""), "loading /usr/lib/wsl/lib/libcuda.so.1"),
    ],
)
def test_advice_another_value_or_an_unknown_set_up_leaves_the_fix_in(fix, log):
    assert is_listed(fix, log)


def test_launch_blocking_is_not_advised_to_a_reader_who_has_it_on():
    def advises(log):
        return "CUDA_LAUNCH_BLOCKING=1 python train.py" in "".join(f.body for f in cudakb.diagnose(log).fixes)

    assert advises(f"{ACCESS}\n{FOOTER}")
    assert not advises(f"export CUDA_LAUNCH_BLOCKING=1\n{ACCESS}")
