"""What a check says."""

from dataclasses import dataclass

# These findings settle a cause. The others say where to look, or that no cause stood out.
PROVING = frozenset({
    "driver_too_old", "arch_unsupported", "frameworks_share_gpu", "oom_request_exceeds_gpu",
    "oom_other_process", "oom_fragmentation", "mixed_cuda_wheels", "shadowed_library", "extension_mismatch",
    "cpu_only_build", "driver_not_working", "gpus_hidden", "stub_driver",
})  # fmt: skip


@dataclass(frozen=True, slots=True)
class Finding:
    """One conclusion about the user's own log. The text is plain, with backticks round code."""

    code: str
    text: str

    @property
    def proves_cause(self) -> bool:
        return self.code in PROVING
