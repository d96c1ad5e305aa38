import pytest

from cudakb.reading.reader import read, skim

TERSE = "The CUDA tile planner and its headers are incompatible"


@pytest.mark.parametrize(
    ("text", "number"),
    [
        (TERSE, 1),
        ("torch.distributed.elastic.rendezvous.api.RendezvousTimeoutError", 1),
        ("Starting the container\nlibGLX_nvidia.so.535.1: no such file or directory", 2),
        ("Planner: ready\nBuild on cuda12.6 failed at the quokka step", 2),
        ("torch==2.8.0+cu128 with the quokka model\nFatal Python error: Bus error", 2),
        ("quokka_cuda_forward: MATMUL failed", 1),
        ("jit_quokka(): optixQuokkaCreate() failed", 1),
        ("Error: the hook `/usr/bin/nvidia-quokka` did not start", 1),
        ("ncclQuokkaMem 9000 exceeds the limit 8000", 1),
    ],
)
def test_a_short_paste_that_names_the_gpu_and_a_trouble_is_a_failure(text, number):
    failure = read(text).primary
    assert (failure.error, failure.line_number) == ("unknown", number)


@pytest.mark.parametrize(
    "text",
    [
        "cuda toolkit install fails on ubuntu",
        "How do I handle a failed CUDA call in C++",
        "Is my GPU not supported by this library?",
        "CUDA planner failed",
        "Error: the script /home/me/cuda/train_gpu.py did not start",
        "The CUDA build finished with 0 errors and no error",
        "Using the GPU for this run\nThe file data.csv was not found",
        "Running on the GPU, which never failed\nKeyError: 'labels'",
        "Barracuda backup failed for the third time",
        "Training on the GPU for ten epochs\nKilled",
        f"{TERSE}\n" + "step done\n" * 80,
    ],
)
def test_keywords_questions_other_troubles_and_long_logs_are_none(text):
    assert read(text).primary is None


def test_a_stored_post_needs_more_than_that():
    assert skim([TERSE])[0].primary is None
