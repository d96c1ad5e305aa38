"""Variables that keep programs from a working GPU. `nvidia-smi` heeds none of them."""

import os
import re
from collections.abc import Iterator, Mapping

from cudakb.checks.machine.conflicts import library_folders
from cudakb.checks.types import Finding

# Matches the index that CUDA reads from an entry: 0 in "0", " 0" and "0 # first".
INDEX = re.compile(r"\s*\+?(\d{1,9})")
LONGEST_VALUE = 60


def hidden_gpus(count: int, variables: Mapping[str, str]) -> Iterator[Finding]:
    """CUDA reads the list up to its first invalid entry, so only a bad first one hides every GPU."""
    value = variables.get("CUDA_VISIBLE_DEVICES")
    if value is None or not count or value.lstrip().startswith(("GPU-", "MIG-")):
        return
    first = INDEX.match(value)
    if first and int(first[1]) < count:
        return
    stated = f"is `{value[:LONGEST_VALUE]}`" if value.strip() else "is empty"
    indices = "only GPU is number 0" if count == 1 else f"GPUs are numbered 0 to {count - 1}"
    yield Finding(
        "gpus_hidden",
        f"`CUDA_VISIBLE_DEVICES` {stated}, so programs see no GPU. This machine's {indices}. "
        "If a scheduler set it, ask that for a GPU. Otherwise run `export CUDA_VISIBLE_DEVICES=0`.",
    )


def stub_driver(variables: Mapping[str, str]) -> Iterator[Finding]:
    """The toolkit's own `stubs` folder is harmless until somebody adds the name that programs load."""
    places = (folder / "libcuda.so.1" for folder in library_folders(variables))
    first = next(filter(os.path.isfile, places), None)
    if first and "stubs" in (first.parent.name, first.resolve().parent.name):
        yield Finding(
            "stub_driver",
            f"`LD_LIBRARY_PATH` makes programs load `{first}`, which is the toolkit's empty stub and not "
            f"the driver. Take `{first.parent}` out of it.",
        )
