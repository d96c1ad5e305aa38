"""The names and the code of the GPU stack. No message is listed, so that unseen errors are known too."""

import re

from cudakb.lazy import lazy_pattern
from cudakb.reading.gpu_modules import FAILED_IMPORT

# Python packages that run only on a GPU.
PACKAGES = (
    r"triton|triton_kernels|flash_attn\w{0,12}|flashinfer|xformers|bitsandbytes|cupy\w{0,10}|pycuda|tensorrt"
    r"|transformer_engine|sageattention|sgl_kernel|deep_gemm|deep_ep|cutlass|mamba_ssm|causal_conv1d"
    r"|nvdiffrast|tinycudann|spconv|cudf|cuml|cugraph|tilelang"
)
NAMES = (
    # In "has no attribute 'cuda'" it is only a name in the program.
    r"CUDA|(?<!attribute ')(?<!argument ')(?<!name ')[Cc]uda(?=[ A-Z'])"
    r"|cu(?:[A-Z]{3,}|dnn|blas|fft|solver|sparse)|CU(?:DNN|BLAS|FFT|PTI)|NCCL"
    r"|nccl(?=[A-Z ])|nvcc|ptxas|PTX|NV(?:ML|RTC|SHMEM|ENC|DEC|JPEG|Link|IDIA)|nv(?:rtc|shmem|JPEG|jpeg|Jit)"
    r"|GPUs?|sm_?\d{2,3}[af]?\b|SM\d{2,3}|[Cc]ompute capability|OptiX|OPTIX|TensorRT|CUTLASS|Cutlass|Triton\b"
    r"|Flash[ -]?(?:Attention|Attn|Infer|MLA)|FLASH(?:INFER|_ATTN)|SageAttention|[Dd]eep(?:GEMM|gemm|EP)"
    r"|optix(?=[A-Z])|ggml_cuda|backend='inductor(?=')|Marlin|\w{0,12}_(?:nvenc|cuvid)|(?i:nvfp4|mxfp4)"
    r"|lib(?:cuda|cudart|cudnn|cublas|cufft|curand|cusolver|cusparse|nccl|nvrtc|nvJitLink|nvshmem|nvinfer)"
    r"\w{0,24}\.so(?:\.\d{1,4}){0,3}"
)
# Matches the GPU or what runs on it, but not inside a path: "cuDNN", "sm_90", "flashinfer.decode".
GPU_NAME = lazy_pattern(
    rf"(?<![\w/\\.=-])(?:{NAMES}|(?:{PACKAGES}|vllm\._C|torch\.cuda|torch\._inductor)(?:\.\w{{1,40}}){{0,6}}\b)"
    r"(?![/\\.-]\w)"
)
# Matches a path in one of those packages, in a library's GPU part, or of CUDA source: "torch/cuda/graphs.py".
GPU_CODE = lazy_pattern(
    rf"(?:-packages|^)[/\\]{{0,2}}(?:{PACKAGES}|nvidia)(?:-[\w.+-]{{1,80}}\.egg)?[/\\]|/triton/lib/"
    r"|(?<!envs)[/\\](?:cuda(?![/\\][\w-]{1,60}\.py)|nvshmem|_inductor|ggml-cuda|vllm_flash_attn|device_communicators"
    r"|attention[/\\]{1,2}(?:backends|ops))[/\\]|_custom_ops\.py|cuda_?graph\w{0,12}\.py|\.cuh?\b"
    # A script in a folder named "cuda" may be anybody's.
    r"|(?:torch|-packages[/\\][\w/\\]{1,100})[/\\]cuda[/\\]"
    r"|[/\\](?:deep_gemm|flashinfer|cutlass|fused_moe|marlin|pynccl)\w{0,24}\.py"
)
# Matches the file in a loader's error: "/a/b_cuda.so" in "/a/b_cuda.so: undefined symbol: f".
LOADED_FILE = lazy_pattern(r"\S{1,300}\.(?:so|pyd)(?:\.\d{1,4}){0,3}(?=: )")
# Matches the GPU in any case and inside other names, paths too: "cuda12.6", "libEGL_nvidia.so", "+cu128".
LOOSE_NAME = lazy_pattern(
    r"(?<!barra)cuda|cudnn|cublas|nccl|nvidia|nvcc|nvenc|nvrtc|nvinfer|optix|\bgpus?\b|\bcu1[123]\d\b",
    re.IGNORECASE,
)


def speaks_of_gpu(message: str) -> bool:
    return bool(GPU_NAME.search(message) or FAILED_IMPORT.search(message))


def mentions_gpu(text: str) -> bool:
    return speaks_of_gpu(text) or bool(LOOSE_NAME.search(text))


def blames_gpu_code(message: str) -> bool:
    """A loader begins its message with the file at fault."""
    file = LOADED_FILE.match(message)
    return bool(file and (is_gpu_code(file[0]) or LOOSE_NAME.search(file[0].rpartition("/")[2])))


def is_gpu_code(path: str) -> bool:
    return bool(GPU_CODE.search(path))
