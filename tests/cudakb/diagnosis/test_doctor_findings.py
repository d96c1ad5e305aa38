import pytest

import cudakb
from cudakb.reading.machine_report import MachineReport

MIXED, SHADOWED, EXTENSION, CPU = (
    "mixed_cuda_wheels",
    "shadowed_library",
    "extension_mismatch",
    "cpu_only_build",
)
NCCL_SYMBOL = "ImportError: /env/torch/lib/libtorch_cuda.so: undefined symbol: ncclCommWindowRegister"
TORCH_SYMBOL = "ImportError: /env/my_ops/_C.so: undefined symbol: _ZN3c104cuda9SetDeviceEi"
CUDNN = "RuntimeError: cuDNN error: CUDNN_STATUS_NOT_INITIALIZED"
CUDNN_VERSION = "RuntimeError: cuDNN version incompatibility: PyTorch was compiled against (9, 8, 0) but found runtime version (9, 1, 0)."
NCCL_CUDA = "ncclUnhandledCudaError: Call to CUDA function failed."
NO_CUDA = "AssertionError: Torch not compiled with CUDA enabled"


def first_fix(log, code, **packages):
    report = MachineReport(
        {"torch": "2.9.1", "cuda_build": "12.8", **packages}, ((code, "What the doctor found."),)
    )
    return cudakb.diagnose(f"{log}\n{report.as_text()}").fixes[0]


@pytest.mark.parametrize(
    ("log", "code", "words"),
    [
        (NCCL_SYMBOL, MIXED, "pip uninstall -y nvidia-nccl"),
        (NCCL_CUDA, MIXED, "pip uninstall -y nvidia-nccl"),
        (f"{NCCL_CUDA}\nLast error:\nCuda failure 'CUDA driver version is insufficient for CUDA runtime version'", MIXED, "pip uninstall -y nvidia-nccl"),
        ("ImportError: libnccl.so.2: cannot open shared object file: No such file or directory", MIXED, "pip uninstall -y nvidia-nccl"),
        ("ImportError: libcudnn.so.9: cannot open shared object file: No such file or directory", MIXED, "pip uninstall -y nvidia-cudnn"),
        (CUDNN, MIXED, "pip uninstall -y nvidia-cudnn"),
        (CUDNN_VERSION, MIXED, "pip uninstall -y nvidia-cudnn"),
        ("RuntimeError: cuDNN error: CUDNN_STATUS_SUBLIBRARY_VERSION_MISMATCH", MIXED, "pip uninstall -y nvidia-cudnn"),
        (NCCL_SYMBOL, SHADOWED, "LD_LIBRARY_PATH"),
        (NCCL_CUDA, SHADOWED, "LD_LIBRARY_PATH"),
        (CUDNN, SHADOWED, "LD_LIBRARY_PATH"),
        (CUDNN_VERSION, SHADOWED, "LD_LIBRARY_PATH"),
        ("ImportError: libcusparse.so.12: undefined symbol: __nvJitLinkAddData_12_1, version libnvJitLink.so.12", SHADOWED, "LD_LIBRARY_PATH"),
        ("Could not load library libcudnn_cnn_train.so.8. Error: libcudnn_cnn_train.so.8: undefined symbol: _ZN5cudnn3cnn34layerNormFwd_execute_internal_implEv", SHADOWED, "LD_LIBRARY_PATH"),
        ("RuntimeError: CUDA error: CUBLAS_STATUS_INVALID_VALUE when calling `cublasSgemm( handle, opa, opb)`", SHADOWED, "LD_LIBRARY_PATH"),
        ("RuntimeError: CUDA error: CUBLAS_STATUS_NOT_INITIALIZED when calling `cublasCreate(handle)`", SHADOWED, "LD_LIBRARY_PATH"),
        (TORCH_SYMBOL, EXTENSION, "--no-build-isolation"),
        ("RuntimeError: operator torchvision::nms does not exist", EXTENSION, "torchvision"),
        ("ImportError: libcudart.so.13: cannot open shared object file: No such file or directory", EXTENSION, "venv"),
        ("NotImplementedError: No operator found for `memory_efficient_attention_forward` with inputs:", EXTENSION, "torch==2.9.1"),
        ("RuntimeError: No CUDA GPUs are available", "gpus_hidden", "CUDA_VISIBLE_DEVICES=0"),
        ("RuntimeError: CUDA error: CUDA driver is a stub library", "stub_driver", "grep -v stubs"),
        (NO_CUDA, CPU, "--reinstall torch"),
        ("RuntimeError: No CUDA GPUs are available", CPU, "--reinstall torch"),
        ("RuntimeError: Attempting to deserialize object on a CUDA device but torch.cuda.is_available() is False.", CPU, "--reinstall torch"),
        ("ImportError: libc10_cuda.so: cannot open shared object file: No such file or directory", CPU, "--reinstall torch"),
        ("RuntimeError: Distributed package doesn't have NCCL built in", CPU, "--reinstall torch"),
    ],
)  # fmt: skip
def test_a_finding_that_explains_the_error_decides_the_first_fix(log, code, words):
    fix = first_fix(log, code)
    assert (fix.why, words in fix.body) == ("What the doctor found.", True)


@pytest.mark.parametrize("code", [MIXED, SHADOWED])
def test_a_finding_that_cannot_explain_the_error_does_not(code):
    assert first_fix(TORCH_SYMBOL, code).title.startswith("Reinstall the named package")


def test_a_package_that_is_merely_installed_does_not_take_the_first_fix():
    assert first_fix(NO_CUDA, CPU, jax="0.6.0").title == "Replace PyTorch with a CUDA build"
