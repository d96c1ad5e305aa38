"""Installed packages and libraries that break one another."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from packaging.specifiers import Specifier
from packaging.version import InvalidVersion, Version

from cudakb.checks.machine.installed import CPU, Package
from cudakb.checks.types import Finding

# Matches the wheels that use one folder whatever their CUDA version, such as "nvidia-nccl-cu13".
ONE_FOLDER = re.compile(r"(nvidia-(?:cudnn|nccl|cusparselt|nvshmem)|cupy)-(?:cu|cuda)\d+x?")
# Matches the name by which programs load a GPU library: "libcublas.so.12", "libc10.so", not "libgomp.so.1".
LOADED_NAME = re.compile(r"lib(?:cu|nv|nccl|npp).*\.so\.\d+|lib(?:torch|c10)\w*\.so")
MOST_NAMED = 4


def mixed_wheels(packages: Mapping[str, Package]) -> Iterator[Finding]:
    """Builds for different CUDA versions that install the same files: the later overwrote the other."""
    owners: dict[Path | str, set[str]] = defaultdict(set)
    for name, package in packages.items():
        for library in package.libraries:
            owners[library].add(name)
        if shared := ONE_FOLDER.fullmatch(name):
            owners[shared[1]].add(name)
    groups = {tuple(sorted(names)) for names in owners.values() if len(names) > 1}
    # OpenCV's variants share their files too, which is no matter of CUDA.
    clashes = sorted(names for names in groups if not all(name.startswith("opencv") for name in names))
    if clashes:
        listed = "; ".join(" and ".join(names) for names in clashes)
        names = " ".join(sorted({name for clash in clashes for name in clash}))
        yield Finding(
            "mixed_cuda_wheels",
            f"These packages overwrite each other's files: {listed}. Run `pip uninstall -y {names}`, "
            "then install again only the package that needs them, such as PyTorch.",
        )


def shadowed_libraries(packages: Mapping[str, Package], variables: Mapping[str, str]) -> Iterator[Finding]:
    """The loader tries LD_PRELOAD, then LD_LIBRARY_PATH, before the folders that a wheel names."""
    own = {
        library.name: library
        for name, package in packages.items()
        for library in package.libraries
        if (name == "torch" or name.startswith("nvidia-")) and LOADED_NAME.fullmatch(library.name)
    }
    preloaded = [Path(name) for name in re.split("[: ]", variables.get("LD_PRELOAD", "")) if name]
    folders = library_folders(variables)
    shadows: dict[tuple[str, Path], list[str]] = defaultdict(list)
    for name, library in sorted(own.items()):
        places = [("LD_PRELOAD", file) for file in preloaded if _same_library(file.name, name)]
        places += [("LD_LIBRARY_PATH", folder / name) for folder in folders]
        variable, first = next(((v, file) for v, file in places if os.path.isfile(file)), ("", library))  # noqa: PTH113
        if os.path.realpath(first) != os.path.realpath(library):
            shadows[variable, first.parent].append(name)
    for (variable, folder), names in shadows.items():
        more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
        yield Finding(
            "shadowed_library",
            f"`{variable}` makes programs load {', '.join(names[:MOST_NAMED])}{more} from `{folder}`, not "
            f"the copy that pip installed. Take that folder out of it, or run `unset {variable}`.",
        )


def library_folders(variables: Mapping[str, str]) -> list[Path]:
    return [Path(name) for name in variables.get("LD_LIBRARY_PATH", "").split(":") if name]


def _same_library(one: str, other: str) -> bool:
    """As "libnccl.so", "libnccl.so.2" and "libnccl.so.2.27.5" are, but not "libnccl.so.3"."""
    return f"{one}.".startswith(f"{other}.") or f"{other}.".startswith(f"{one}.")


def mismatched_extensions(packages: Mapping[str, Package]) -> Iterator[Finding]:
    torch = packages.get("torch")
    for package in packages.values():
        if torch and package is not torch and (reason := _mismatch(package, torch)):
            yield Finding(
                "extension_mismatch",
                f"{package.name} {package.release} {reason}. Install its build for your PyTorch.",
            )


def _mismatch(package: Package, torch: Package) -> str:
    try:
        installed = Version(Version(torch.version).base_version)
    except InvalidVersion:
        return ""
    wanted = package.torch_requirement
    # A pin such as "==2.9.1+cu128" is compared without its suffix, which the last test covers.
    limits = [Specifier(str(spec).partition("+")[0]) for spec in wanted.specifier] if wanted else []
    if not all(spec.contains(installed) or spec.contains(torch.version, prereleases=True) for spec in limits):
        return f"needs PyTorch `{','.join(sorted(map(str, limits)))}`, and {torch.release} is installed"
    # An open range, such as xFormers' "torch>=2.10", promises that later releases work.
    promised = any(
        spec.operator == ">=" and spec.version.startswith(package.built_for_torch) for spec in limits
    )
    if package.built_for_torch not in ("", f"{installed.major}.{installed.minor}") and not promised:
        return f"was built for PyTorch {package.built_for_torch}, and {torch.release} is installed"
    its, torchs = package.cuda_build, torch.cuda_build
    if its and torchs not in ("", CPU) and (wanted or package.built_for_torch) and its[:2] != torchs[:2]:
        built = "without CUDA" if its == CPU else f"for CUDA {its}"
        return f"was built {built}, and PyTorch for CUDA {torchs}"
    return ""
