import pytest

from cudakb.reading.crash_forms import FORMS
from cudakb.reading.reader import read

HANDLING = "\nDuring handling of the above exception, another exception occurred:\n\n"
CAUSED = "\nThe above exception was the direct cause of the following exception:\n\n"
ENGINE = "RuntimeError: Engine core initialization failed. See root cause above."


def raised(error, file="/srv/app/train.py"):
    return f'Traceback (most recent call last):\n  File "{file}", line 3, in step\n    run()\n{error}\n'


@pytest.mark.parametrize("form", FORMS, ids=lambda form: form.example)
def test_every_form_reads_its_example(form):
    crash = read(f"step 1\n{form.example}").crash
    assert (crash.number, crash.type) == (2, form.type or form.example.partition(":")[0])


@pytest.mark.parametrize(
    ("log", "kind", "message"),
    [
        (raised("KeyError: 'labels'"), "KeyError", "'labels'"),
        (raised("AssertionError"), "AssertionError", ""),
        (raised("shop.Order.DoesNotExist: no such order"), "shop.Order.DoesNotExist", "no such order"),
        (raised("    ^^^^^\n_queue.Empty"), "_queue.Empty", ""),
        (raised("socket.timeout: timed out").replace("\n", "\n[rank1]: "), "socket.timeout", "timed out"),
        (raised("KeyError: 'a'") + HANDLING + raised("BadRow: no column a"), "BadRow", "no column a"),
        (raised("KeyboardInterrupt"), "KeyboardInterrupt", ""),
        (raised("KeyboardInterrupt") + raised("OSError: disk full"), "OSError", "disk full"),
        ("error[E0308]: mismatched types\n --> src/main.rs:2:5", "compiler error", "mismatched types"),
        (raised("lmdb.Error: not a directory"), "lmdb.Error", "not a directory"),
        (raised("KeyError: 'labels'").replace("\n", " ") + "``` Any idea?", "KeyError", "'labels'"),
        ('    raise ValueError("too "\nValueError: too long', "ValueError", "too long"),
        (raised("KeyError: 'a'") + HANDLING + raised("ValueError: no column a"), "ValueError", "no column a"),
        (raised("OSError: disk full") + CAUSED + raised("RuntimeError: cannot save"), "OSError", "disk full"),
        (f"(EngineCore pid=7) OSError: disk full\n(APIServer pid=1) {ENGINE}", "OSError", "disk full"),
        (
            "a.cpp:3:9: error: no member 'x'\nRuntimeError: Error building extension 'a'",
            "compiler error",
            "no member 'x'",
        ),
        ("ChildFailedError: \n  exitcode  : -11 (pid: 7)", "SIGSEGV", "exitcode  : -11 (pid: 7)"),
        ("I get a TypeError: why?\n" + raised("TypeError: not callable"), "TypeError", "not callable"),
    ],
)
def test_the_crash_is_the_cause_and_not_its_wrapper(log, kind, message):
    crash = read(log).crash
    assert (crash.type, crash.message, crash.is_wrapper) == (kind, message, False)


@pytest.mark.parametrize(
    "text",
    [
        "    except ValueError:\n        pass",
        '    raise KeyError("labels")',
        "UserWarning: ImportError: no plotting backend",
        "Is a ValueError right here",
        "Killed the old server first, then started again",
        "loss -11 and error rate 0.2",
        raised("\nNote: this was cut short"),
        raised("Node: 'model/conv1'"),
        raised("app.SlowWarning: a stack was printed"),
    ],
)
def test_code_warnings_and_prose_are_no_crash(text):
    assert read(text).crash is None


@pytest.mark.parametrize(
    "log",
    [
        raised(
            "RuntimeError: PassManager::run failed", "/e/site-packages/triton/backends/nvidia/compiler.py"
        ),
        raised("AssertionError", "/e/site-packages/flashinfer/decode.py"),
        raised("ValueError: bad window", r"C:\e\Lib\site-packages\xformers\ops\fmha.py"),
        "RuntimeError: nvshmem_init returned 7",
        raised("triton.runtime.NoValidConfig: nothing is left"),
        raised("RuntimeError: bad mask", "/e/site-packages/cudf/core/frame.py"),
        raised("ValueError: bad stream", "/e/site-packages/numba/cuda/api.py"),
        "/src/host/init/init.cu:1045: non-zero status: 7 building transport map",
        "RuntimeError: OPTIX_ERROR_UNSUPPORTED_ABI_VERSION",
        "ImportError: cannot import name 'ops' from 'triton'",
        "app: /src/reduce.cu:41: void run(): Assertion `n > 0' failed.",
        'Fatal Python error: Segmentation fault\n\n  File "/e/site-packages/cupy/cuda/stream.py", line 3 in sync',
        "RuntimeError: the loaded libnvJitLink.so.12 predates this build",
        "ImportError: /e/site-packages/quokka_cuda.cpython-312.so: undefined symbol: _ZNSt9quokkaEv",
        "ImportError: /e/site-packages/deep_ep-1.0-py3.9.egg/ops.so: undefined symbol: _ZNSt9quokkaEv",
        "OSError: libnvinfer_quokka.so.10 is damaged",
    ],
)
def test_a_crash_in_or_about_the_gpu_stack_is_a_failure_in_any_wording(log):
    assert read(log).primary is not None


@pytest.mark.parametrize(
    "log",
    [
        raised("KeyError: 'labels'", "/e/site-packages/vllm/entrypoints/llm.py"),
        raised("FileNotFoundError: /data/triton/cuda/x.bin"),
        raised("AttributeError: 'Namespace' object has no attribute 'cuda'"),
        raised("NameError: name 'cuda' is not defined"),
        raised("ZeroDivisionError: division by zero", "/home/ada/cuda/train.py"),
        raised("tritonclient.utils.InferenceServerException: no such model"),
        raised("TypeError: not callable", "/home/ada/envs/cuda/lib/python3.12/json/decoder.py"),
        "ImportError: /home/ada/envs/cuda/site-packages/lxml/etree.so: invalid ELF header",
    ],
)
def test_a_plain_mistake_is_no_failure(log):
    reading = read(log)
    assert reading.crash and not reading.failures


def test_the_first_of_thousands_of_exceptions_is_found():
    log = "".join(raised(f"Step{n}Error: no {n}") for n in range(5000))
    assert read(log).crash.type == "Step0Error"


@pytest.mark.parametrize(
    ("rest", "first"), [("", "cpu-only-build"), (" Falling back to the CPU.", "torch-oom")]
)
def test_a_missing_part_that_the_program_does_without_yields_to_a_later_error(rest, first):
    log = f"The solver was compiled without CUDA support.{rest}\ntorch.OutOfMemoryError: CUDA out of memory."
    assert read(log).primary.error == first
