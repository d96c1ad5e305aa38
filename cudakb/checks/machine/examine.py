"""Gather a machine's facts, and run every check on them."""

import os
from collections.abc import Iterator, Mapping

from cudakb.checks import architecture, driver
from cudakb.checks.log import Log
from cudakb.checks.machine.conflicts import mismatched_extensions, mixed_wheels, shadowed_libraries
from cudakb.checks.machine.hardware import Hardware, read_hardware, read_system, read_toolkit
from cudakb.checks.machine.installed import CPU, Package, gpu_packages
from cudakb.checks.machine.interpreter import interpreter
from cudakb.checks.machine.visibility import hidden_gpus, stub_driver
from cudakb.checks.types import Finding
from cudakb.reading.machine_report import MachineReport
from cudakb.reading.packages import SPELLINGS
from cudakb.reading.types import Reading


def examine(python: str = "") -> MachineReport:
    """`python` is the program whose packages count, by default this one. Raises NoInterpreter."""
    checked = interpreter(python)
    hardware, packages = read_hardware(), gpu_packages(checked.path)
    environment = {"python": checked.version, **read_system(), **hardware.driver}
    if hardware.gpus:
        environment |= hardware.gpus[0] | {"gpu_count": str(len(hardware.gpus))}
    environment |= read_toolkit() | _versions(packages)
    if library_path := os.environ.get("LD_LIBRARY_PATH"):
        environment["library_path"] = " ".join(library_path.split())
    findings = (
        *_unusable_gpu(hardware, packages),
        *hidden_gpus(len(hardware.gpus), os.environ),
        *stub_driver(os.environ),
        *_versions_against_gpus(hardware, environment),
        *mixed_wheels(packages),
        *shadowed_libraries(packages, os.environ),
        *mismatched_extensions(packages),
    )
    return MachineReport(environment, tuple(dict.fromkeys((f.code, f.text) for f in findings)))


def _versions(packages: Mapping[str, Package]) -> dict[str, str]:
    build = packages["torch"].cuda_build if "torch" in packages else ""
    versions = {"cuda_build": build} if "." in build else {}
    for name, package in packages.items():
        key = "cudnn" if name.startswith("nvidia-cudnn-cu") else SPELLINGS.get(name, name)
        # Of two packages for one library, the second goes by its own name.
        versions[name if key in versions else key] = package.release
    return versions


def _unusable_gpu(hardware: Hardware, packages: Mapping[str, Package]) -> Iterator[Finding]:
    if hardware.failure:
        yield Finding(
            "driver_not_working",
            f"`nvidia-smi` fails, so no program can use the GPU. It says: {hardware.failure}",
        )
    if hardware.gpus and "torch" in packages and packages["torch"].cuda_build == CPU:
        yield Finding(
            "cpu_only_build",
            "This machine has a GPU, but its PyTorch was built without CUDA. "
            "Run `uv pip install --reinstall torch --torch-backend=auto`, "
            "or the command on PyTorch's install page.",
        )


def _versions_against_gpus(hardware: Hardware, environment: Mapping[str, str]) -> Iterator[Finding]:
    shared = {key: value for key, value in environment.items() if key not in ("gpu", "compute_capability")}
    for gpu in hardware.gpus:
        log = Log(Reading(environment=shared | gpu))
        yield from (*driver.check(log), *architecture.check(log))
