"""Whether a text shows a variable or an option as set, and does not merely advise it."""

import re
from itertools import islice
from typing import NamedTuple

from cudakb.lazy import lazy_pattern
from cudakb.reading.blocking import Blocking, launch_blocking
from cudakb.reading.compact import compact

MOST_MENTIONS = 200
# How far a sentence is read before and after a mention.
REACH = 160
ON, OFF = "(?:1|true)", "(?:0|false)"
# Matches what joins a name to its value: "=", "'] = '", '": "', " set by environment to ".
JOIN = r"""["'`]?\]?(?: ?[=:] ?|["'], ?| set by environment to | (?:is set )?to )["'`]?"""
# Matches the end of a sentence, or a line break that does not interrupt "try setting\n" or "run this:\n".
SENTENCE_END = lazy_pattern(
    r"(?<!e\.g)[.!?] |(?<!ing)(?<!with)(?<!set)(?<!use)(?<!try)(?<!variable)(?<![:\n`])\n"
)
# Matches a word of a sentence, which a command or a dump of options does not have: "try setting ".
PROSE = lazy_pattern(
    r"(?<![\w./=-])(?:try|consider|please|should|can|could|may|must|need|requires?|use|using|pass(?:ing)?"
    r"|setting|add(?:ing)?|specify|enable|disable|with|without|to|if|or|by|via|the|you|hint|suggest\w*"
    r"|unset|default|example(?=[:,])|e\.g\.)(?![\w./=-])|(?<!^)(?<!&& )\bset\b|^set ['`]"
)
# Matches a writer's own report: "I have already set ", "even with ", "tried ".
REPORTED = lazy_pattern(
    r"\b(?:i|we)(?:'ve|'m| have| had| am| also| already| did)* "
    r"(?:set|used?|using|add|added|passed|ran|run|running|exported|enabled|launched|started)\b"
    r"|\b(?:tried|already|despite|even (?:with|after|when)|still (?:\w+ ){1,2}(?:with|after))\b"
)
# Matches what makes a mention no setting: "I have not tried ", "have you tried ", "# export ", "usage: x [".
DENIED = lazy_pattern(
    r"(?:\b(?:not|never)|n't) (?:yet )?(?:tr|set|us|run|add)|\byou\b|\b(?:without|unset|remov\w+)\b[^,]*$"
    r"|# ?(?:export |os\.environ\[.)?$|[ |]\[$|\| $"
)
# Matches what follows advice, or a setting that cured the error: " to disable this", " and it works".
ADVISED_AFTER = lazy_pattern(
    r"""["'`]?\)? (?:to|or|will|would|may|might|can|could|should|is (?:not set|required|recommended))\b"""
    r"|(?:(?!not |n't |still )[^.\n]){0,40}\b(?:works|worked|fixe[sd]|solve[sd]|helps|helped|goes away)\b"
)


class Setting(NamedTuple):
    # Such as "NCCL_P2P_DISABLE", "--enforce-eager" or "use_reentrant".
    name: str
    # Empty for a switch.
    value: str = ""

    def __str__(self) -> str:
        return f"{self.name}={self.value}" if self.value else self.name


def is_set(setting: Setting, lowered: str) -> bool:
    """`lowered` is the text in lower case."""
    if not any(_is_applied(lowered, m) for m in islice(_pattern(setting).finditer(lowered), MOST_MENTIONS)):
        return False
    # Only for this variable does the error itself tell whether it took effect.
    checkable = setting.name == "CUDA_LAUNCH_BLOCKING"
    return not checkable or launch_blocking(compact(lowered)) is not Blocking.INEFFECTIVE


def _pattern(setting: Setting) -> re.Pattern[str]:
    """An option counts in any spelling: "--no-cache", "no_cache=True", "'cache': False"."""
    name, value = setting.name.lower().lstrip("-"), setting.value.lower()
    words = "[-_]".join(map(re.escape, name.replace("_", "-").split("-")))
    # Beginning with the words lets the search skip ahead quickly.
    flag = f"{words}(?<=--.{{{len(name)}}})"
    if value:
        same = ON if value in ("1", "true") else OFF if value in ("0", "false") else re.escape(value)
        # A value may be one of a list, as in "max_split_size_mb:128,expandable_segments:True".
        among = r"(?:[\w:.]{1,60},){0,8}" if ":" in value else ""
        forms = [f"{words}{JOIN}{among}{same}", f"""{flag} ["']?{same}"""]
    else:
        forms = [rf"{flag}(?!=| \d| false)", f"{words}{JOIN}true"]
        if name.startswith("no-"):
            forms.append(f"{words.removeprefix('no[-_]')}{JOIN}false")
    return re.compile(rf"(?:{'|'.join(forms)})(?![\w-]|\.\d|, ?\d)")


def _is_applied(text: str, mention: re.Match[str]) -> bool:
    before = text[max(0, mention.start() - REACH) : mention.start()]
    # The end of a longer name, such as "--no-" before "enable-prefix-caching".
    if before.removesuffix("-")[-1:].isalnum() or before.endswith("_"):
        return False
    sentence = SENTENCE_END.split(before)[-1].removesuffix("--").lstrip()
    if DENIED.search(sentence) or ADVISED_AFTER.match(text, mention.end(), mention.end() + REACH):
        return False
    return bool(REPORTED.search(sentence)) or not PROSE.search(sentence)
