"""What a fix tells the reader to do, read from its own title and commands."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from cudakb.reading.libraries import LIBRARIES
from cudakb.reading.packages import SPELLINGS
from cudakb.reading.settings import Setting
from cudakb.writeups.content import Fix
from cudakb.writeups.scope import in_range, scope_problem

# Matches a fenced block, or `code` in a line.
CODE = re.compile(r"^```[^\n]*\n(?P<block>.*?)^```|`(?P<span>[^`\n]+)`", re.DOTALL | re.MULTILINE)
# Matches "NCCL_P2P_DISABLE=1", 'attn_implementation="sdpa"' and 'os.environ["A_B"] = "1"'.
ASSIGNMENT = re.compile(r"""(?<![\w-])([A-Za-z][\w-]{3,80})(?:=(?!=)|["']\] = | = )["']?([^\s"',()]+)""")
# Matches "--enforce-eager", "--ipc=host" and "--attention-backend flashinfer".
FLAG = re.compile(r"""(?<![\w-])(--[a-z][\w-]+)(?:[= ]["']?(?![-|>\\])([^\s"']+))?""")
# Matches the titles "Unset `X`", "Raise `--timeout`" and "Install PyTorch first, then use `--flag`".
# A log that shows their setting does not show that they were tried.
MORE_THAN_SETTING = re.compile(
    r"\b(?:remove|unset|drop|delete|stop|raise|lower|increase|reduce|replace|then|at a time)\b"
    r"|without `|, and ",
    re.I,
)
# Matches "pip install x" and "cmake --build build": their options are not what the fix is about.
BUILDS = re.compile(r"\b(?:(?:un)?install|cmake|make|build\w*|git|venv|create|version)\b")
# Matches what comes before an option that is to be taken away: "Start it without ", "Remove ".
TAKEN_AWAY = re.compile(r"\b(?:remove|unset|drop|delete|without|leave|take|omit|not|instead of)\b", re.I)
# Matches the titles "Turn the cache off" and "Load without 8-bit quantisation".
TURNS_OFF = re.compile(r"\b(?:off|without|disable)\b", re.I)
# Matches " # why" at the end of a command, and a line that only reads the output: "grep Assertion run.log".
NOT_COMMAND = re.compile(r"(?:^|\s)#.*|^(?:grep|import) .*")
# Matches "Upgrade vLLM to 0.8.5 or later", "Upgrade to Triton 3.3.1" and "Go back to JAX 0.6.0".
RELEASE = re.compile(
    r"(?P<verb>upgrade|update|install|use|pin|downgrade|go back|move)(?: to)?(?: the)? "
    r"(?P<name>[a-z][\w. -]*?)"
    r"(?:(?: to)? v?(?P<version>\d+(?:\.\w+)*)(?P<open> or (?:later|newer))?)?"
)
# Matches the package in "pip install -U vllm" and 'pip install --upgrade "vllm>=0.9"'.
UPGRADE = re.compile(r"""pip install (?:-U|--upgrade) ["']?([a-z][\w-]*)""")
# Matches what pip does not upgrade: "driver" in "Update the host's NVIDIA driver".
UPGRADED_OTHERWISE = re.compile(r"\w+ (?:the (?:host's )?(?:NVIDIA )?)?(driver|llama\.cpp|Ollama|package)\b")
# Matches "On Windows, ...", "... under WSL" and "... on a Jetson Orin".
SYSTEM = re.compile(
    r"\b(?:on|under|inside) (?:native |an? |the )?"
    r"((?:windows|linux|wsl|jetson)(?: ?2)?(?: (?:or|and) (?:windows|linux|wsl|jetson))?)\b"
)
OTHER_NAMES = {
    "cuda toolkit": "cuda_toolkit",
    "cuda-toolkit": "cuda_toolkit",
    "container toolkit": "container-toolkit",
    "nvidia-container-toolkit": "container-toolkit",
    "cudnn": "cudnn",
    "driver": "driver",
    "nvidia driver": "driver",
    "python": "python",
}


class Release(NamedTuple):
    # The key in an environment.
    package: str
    version: str
    or_later: bool

    def is_met_by(self, installed: str) -> bool:
        exact = f"=={self.version}" + (".*" if self.version.count(".") < 2 else "")
        limit = f">={self.version}" if self.or_later else exact
        return not scope_problem({self.package: limit}) and in_range(installed, limit) is True


def settings_of(fix: Fix, libraries: Collection[str]) -> list[Setting]:
    """The settings that make up the whole fix: those in its title, or else those in its first code."""
    return list(_settings_of(fix, frozenset(libraries)))


@lru_cache(maxsize=4096)
def _settings_of(fix: Fix, libraries: frozenset[str]) -> list[Setting]:
    if MORE_THAN_SETTING.search(fix.title):
        return []
    commands = _first_commands(fix.body, libraries)
    in_body = [setting for command in commands for setting in settings_in(command)]
    spans = [code["span"] for code in CODE.finditer(fix.title)]
    if named := [setting for span in spans for setting in settings_in(span)]:
        # A title may name an option and leave its value to the command.
        valued = {setting.name: setting for setting in in_body}
        return [setting if setting.value else valued.get(setting.name, setting) for setting in named]
    if any(BUILDS.search(command) for command in commands):
        return []
    each = [[s for s in settings_in(command) if _is_the_point(s, fix.title)] for command in commands]
    return [setting for settings in each for setting in settings] if all(each) else []


def release_of(fix: Fix, fixed_in: str = "") -> Release | None:
    """The release to install. Where the title gives none, the command or the write-up's `fixed_in` may."""
    title = RELEASE.fullmatch(fix.title.lower().replace("`", ""))
    if not title:
        return None
    package, upgrade = package_key(title["name"]), title["verb"] in ("upgrade", "update")
    if title["version"]:
        return Release(package, title["version"], upgrade or bool(title["open"]))
    if not upgrade:
        return None
    if least := re.search(rf"(?<![\w-]){re.escape(package)}>=(\d+(?:\.\w+)*)", fix.body):
        return Release(package, least[1], True)
    mended = mending_release(fixed_in)
    return mended if mended and mended.package == package else None


def upgraded_by(fix: Fix) -> list[str]:
    """What it upgrades, if that is what its title says."""
    if not fix.title.startswith(("Upgrade", "Update")):
        return []
    named = UPGRADED_OTHERWISE.match(fix.title)
    return UPGRADE.findall(fix.body)[:1] or ([named[1]] if named else [])


def mending_release(fixed_in: str) -> Release | None:
    """From "vllm 0.15.1"."""
    name, _, version = fixed_in.lower().rpartition(" ")
    return Release(package_key(name), version, True) if name and version[:1].isdigit() else None


def systems_of(fix: Fix) -> list[str]:
    """The systems to which its title limits it."""
    limit = SYSTEM.search(fix.title.lower())
    return [name for name in ("windows", "linux", "wsl", "jetson") if limit and name in limit[1]]


def package_key(name: str) -> str:
    return SPELLINGS.get(name) or OTHER_NAMES.get(name, name)


def _first_commands(body: str, libraries: Collection[str]) -> list[str]:
    """Where a block has a line for each of several libraries, the reader's own."""
    codes = list(CODE.finditer(body))
    if not codes:
        return []
    text = codes[0]["block"] or codes[0]["span"] or ""
    # Code within a sentence is the whole fix only if no other step follows.
    goes_on = any(code["block"] or any(settings_in(code["span"] or "")) for code in codes[1:])
    if codes[0]["span"] and (goes_on or TAKEN_AWAY.search(body, 0, codes[0].start())):
        return []
    lines = (NOT_COMMAND.sub("", line).strip() for line in text.replace("\\\n", " ").split("\n"))
    commands = [line for line in lines if line]
    runs = {line: LIBRARIES.keys() & line.replace(".", " ").split() for line in commands}
    if own := [line for line in commands if runs[line].intersection(libraries)]:
        return own
    return [line for line in commands if not runs[line]] or commands


def _is_the_point(setting: Setting, title: str) -> bool:
    """Sample code has many keyword arguments. One counts only if the title speaks of its value."""
    if setting.name.isupper() or setting.name.startswith("--"):
        return True
    value = setting.value.lower().removeprefix("torch.")
    return bool(TURNS_OFF.search(title)) if value == "false" else value in title.lower().split()


def settings_in(code: str) -> Iterator[Setting]:
    for pattern in (ASSIGNMENT, FLAG):
        yield from (Setting(name, value) for name, value in pattern.findall(code))
