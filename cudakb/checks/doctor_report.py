"""Problems that `cudakb doctor` found, when its report follows a log."""

from collections.abc import Iterator

from cudakb.checks.log import Log
from cudakb.checks.types import Finding

# The doctor also tests the driver and the GPU's architecture, which the other checks repeat from its facts.
CODES = (
    "driver_not_working",
    "cpu_only_build",
    "gpus_hidden",
    "stub_driver",
    "mixed_cuda_wheels",
    "shadowed_library",
    "extension_mismatch",
)
LONGEST_TEXT = 1000


def check(log: Log) -> Iterator[Finding]:
    if not log.gpu_was_working:
        for code, text in log.reading.machine_problems:
            if code in CODES:
                yield Finding(code, text[:LONGEST_TEXT])
