import json
import sys

import pytest

import cudakb
from cudakb.checks.machine.examine import examine
from cudakb.checks.machine.interpreter import Interpreter, NoInterpreter, python_of, runs_here
from tests.support.machine import Machine

A100, GTX_1080 = ("NVIDIA A100-SXM4-80GB", "8.0"), ("NVIDIA GeForce GTX 1080 Ti", "6.1")
NCCL = {"nvidia/nccl/lib/libnccl.so.2": ""}


@pytest.fixture
def machine(tmp_path, monkeypatch):
    machine = Machine(tmp_path)
    for name, value in machine.variables.items():
        monkeypatch.setenv(name, value)
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    python = Interpreter("3.12.3", [str(machine.packages)])
    monkeypatch.setattr("cudakb.checks.machine.examine.interpreter", lambda _: python)
    machine.gpus(A100, A100)
    return machine


def problems():
    return dict(examine().problems)


def test_a_healthy_machine_gives_its_facts_and_no_finding(machine, monkeypatch):
    machine.torch("2.9.1", "12.8")
    machine.install(
        "torchvision", "0.24.1", {"torchvision/version.py": "'0.24.1+cu128'"}, ["torch (==2.9.1)"]
    )
    machine.install("nvidia-nccl-cu12", "2.27.5", NCCL)
    machine.install("nvidia-cuda-runtime-cu12", "12.8.90", {"nvidia/cuda_runtime/lib/libcudart.so.12": ""})
    machine.install("nvidia-cuda-runtime", "13.0.96", {"nvidia/cu13/lib/libcudart.so.13": ""})
    machine.install("private-billing-tool", "1.0")
    machine.program("nvcc", "echo 'Cuda compilation tools, release 12.4, V12.4.131'")
    monkeypatch.setenv("CUDA_HOME", str(machine.programs.parent))
    report = examine()
    assert report.problems == ()
    assert report.environment.items() >= {
        "python": "3.12.3", "driver": "580.65.06", "cuda_driver": "13.0", "gpu": "A100", "gpu_count": "2",
        "compute_capability": "8.0", "cuda_toolkit": "12.4", "cuda_build": "12.8", "torch": "2.9.1",
        "nccl": "2.27.5",
    }.items()  # fmt: skip
    assert "private-billing-tool" not in report.environment


def test_wheels_that_overwrite_each_other(machine):
    machine.install("nvidia-nccl-cu12", "2.27.5", NCCL)
    machine.install("nvidia-nccl-cu13", "2.27.7", NCCL)
    provider = {"onnxruntime/capi/libonnxruntime_providers_shared.so": ""}
    machine.install("onnxruntime", "1.20.1", provider)
    machine.install("onnxruntime-gpu", "1.20.1", provider)
    text = problems()["mixed_cuda_wheels"]
    assert "nvidia-nccl-cu12 and nvidia-nccl-cu13; onnxruntime and onnxruntime-gpu" in text


def test_a_system_library_shadows_the_wheels_only_if_it_comes_first(machine, tmp_path, monkeypatch):
    machine.install("nvidia-nccl-cu12", "2.27.5", NCCL)
    system, own = tmp_path / "cuda", machine.packages / "nvidia/nccl/lib"
    system.mkdir()
    (system / "libnccl.so.2").touch()
    monkeypatch.setenv("LD_LIBRARY_PATH", f"{tmp_path}/absent::{system}:{own}")
    assert f"libnccl.so.2 from `{system}`" in problems()["shadowed_library"]
    monkeypatch.setenv("LD_LIBRARY_PATH", f"{own}:{system}")
    assert problems() == {}


@pytest.mark.parametrize(
    ("package", "words"),
    [
        (("torchvision", "0.20.1", {}, ["torch==2.5.1"]), "needs PyTorch `==2.5.1`, and 2.9.1 is installed"),
        (("torchvision", "0.16.0+cu121", {}, ["torch (==2.1.0+cu121)"]), "needs PyTorch `==2.1.0`"),
        (("flash_attn", "2.8.3+cu12torch2.8cxx11abiTRUE", {}, ["torch"]), "built for PyTorch 2.8"),
        (
            ("xformers", "0.0.30", {"xformers/cpp_lib.json": '{"torch": "2.7.0+cu128"}'}),
            "built for PyTorch 2.7",
        ),
        (("torchaudio", "2.9.1", {"torchaudio/version.py": "'2.9.1+cu130'"}, ["torch"]), "for CUDA 13.0"),
        (("torchvision", "0.24.1+cpu", {}, ["torch==2.9.1"]), "built without CUDA"),
    ],
)
def test_an_extension_built_for_another_torch(machine, package, words):
    machine.torch("2.9.1", "12.8")
    machine.install(*package)
    assert words in problems()["extension_mismatch"]


def test_a_requirement_of_an_extra_is_no_mismatch(machine):
    machine.torch("2.9.1", "12.8")
    machine.install("transformers", "4.40.0", requires=['torch<2.3; extra == "dev"'])
    assert problems() == {}


def test_a_cpu_build_matters_only_beside_a_gpu(machine):
    machine.torch("2.9.1", None)
    assert list(problems()) == ["cpu_only_build"]
    (machine.programs / "nvidia-smi").write_text("#!/bin/sh\necho 'No devices were found'; exit 6")
    assert list(problems()) == ["driver_not_working"]


def test_only_gpu_libraries_count_as_shadowed(machine, tmp_path, monkeypatch):
    machine.install("torch", "2.9.1", {"torch/lib/libgomp.so.1": "", "torch/lib/libc10.so": ""})
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path))
    (tmp_path / "libgomp.so.1").touch()
    assert problems() == {}
    (tmp_path / "libc10.so").touch()
    assert "load libc10.so from" in problems()["shadowed_library"]


@pytest.mark.parametrize(("name", "shadows"), [("so", True), ("so.2.18.3", True), ("so.20", False)])
def test_a_preloaded_library_shadows_under_any_of_its_names(machine, tmp_path, monkeypatch, name, shadows):
    machine.install("nvidia-nccl-cu12", "2.27.5", NCCL)
    (tmp_path / f"libnccl.{name}").touch()
    monkeypatch.setenv("LD_PRELOAD", str(tmp_path / f"libnccl.{name}"))
    assert ("shadowed_library" in problems()) == shadows


@pytest.mark.parametrize(
    ("script", "facts"),
    [
        (
            "echo 'Tesla T4, 570.82.01, 7.5'; echo 'WARNING: infoROM is corrupted'; exit 14",
            ("T4", "570.82.01"),
        ),
        ("[ $# = 0 ] && exit 2; echo 'Tesla T4,570.82.01,7.5'", ("T4", "570.82.01")),
        ("[ $# = 0 ] || echo 'Orin (nvgpu), N/A, [N/A]'", ("Orin (nvgpu)", None)),
    ],
)
def test_an_odd_nvidia_smi_is_no_broken_driver(machine, script, facts):
    machine.program("nvidia-smi", script)
    report = examine()
    assert (report.problems, (report.environment["gpu"], report.environment.get("driver"))) == ((), facts)


@pytest.mark.parametrize(
    ("value", "hidden"),
    [
        *[(value, True) for value in ("", "-1", "2", "2,0", "all", "cuda:0", '"0"')],
        *[(value, False) for value in ("0", " 1", "1,0", "0,1,2,3", "GPU-8932f937", "MIG-4f1c0a52")],
    ],
)
def test_a_list_of_devices_hides_them_all_only_by_its_first_entry(machine, monkeypatch, value, hidden):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", value)
    assert list(problems()) == ["gpus_hidden"] * hidden


def test_the_stub_matters_only_first_on_the_path_and_under_the_drivers_name(machine, tmp_path, monkeypatch):
    stubs, real = tmp_path / "stubs", tmp_path / "driver"
    for file in (stubs / "libcuda.so", real / "libcuda.so.1"):
        file.parent.mkdir()
        file.touch()
    monkeypatch.setenv("LD_LIBRARY_PATH", f"{stubs}:{real}")
    assert problems() == {}
    (stubs / "libcuda.so.1").symlink_to("libcuda.so")
    assert f"Take `{stubs}` out" in problems()["stub_driver"]
    monkeypatch.setenv("LD_LIBRARY_PATH", f"{real}:{stubs}")
    assert problems() == {}


def test_a_driver_that_is_too_old(machine):
    machine.gpus(A100, driver="535.104.05", cuda="12.2")
    machine.torch("2.9.1", "13.0")
    assert "needs driver 580 or later" in problems()["driver_too_old"]


def test_every_gpu_is_checked_against_the_build(machine):
    machine.gpus(A100, GTX_1080)
    machine.torch("2.9.1", "12.8")
    assert "GTX 1080 Ti" in problems()["arch_unsupported"]


def test_a_hung_nvidia_smi_is_not_waited_for(machine, monkeypatch):
    monkeypatch.setattr("cudakb.checks.machine.programs.PATIENCE_SECONDS", 0.2)
    machine.program("nvidia-smi", "exec sleep 600")
    assert "no answer" in problems()["driver_not_working"]


def test_broken_metadata_hides_no_other_package(machine):
    (machine.packages / "half-1.0.dist-info").mkdir()
    machine.install("odd", "1.0", requires=["torch >>> 3"])
    machine.torch("2.9.1", "12.8")
    assert examine().environment["torch"] == "2.9.1"


@pytest.mark.parametrize("form", [lambda r: r.as_text(), lambda r: json.dumps(r.as_json(), indent=2)])
def test_the_report_after_a_log_reaches_the_diagnosis(machine, form):
    machine.torch("2.9.1", "12.8")
    machine.install("nvidia-nccl-cu12", "2.27.5", NCCL)
    machine.install("nvidia-nccl-cu13", "2.27.7", NCCL)
    machine.program(
        "nvidia-smi", "echo 'Failed to initialize NVML: Driver/library version mismatch'; exit 18"
    )
    log = "ImportError: libtorch_cuda.so: undefined symbol: ncclCommWindowRegister"
    answer = cudakb.diagnose(f"{log}\n$ cudakb doctor\n{form(examine())}\n$".replace("\n", "\r\n"))
    assert [failure.number for failure in answer.failures] == [1]
    assert (answer.environment["torch"], answer.environment["cuda_build"]) == ("2.9.1", "12.8")
    assert {finding.code for finding in answer.findings} >= {"mixed_cuda_wheels", "driver_not_working"}


def test_another_python_can_be_checked(tmp_path, monkeypatch):
    machine = Machine(tmp_path)
    machine.torch("2.5.1", "12.4")
    monkeypatch.setenv("PYTHONPATH", str(machine.packages))
    assert examine(python_of(["srun", "-N2", sys.executable, "train.py"])).environment["torch"] == "2.5.1"
    with pytest.raises(NoInterpreter, match="not a Python"):
        examine("true")


def test_a_job_in_a_container_is_not_this_machines():
    assert [runs_here(c.split()) for c in ("torchrun a.py", "sudo docker run image")] == [True, False]
