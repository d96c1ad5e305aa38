"""Cuts a post into its author's own sentences and code, leaving out logs and what it quotes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ingest.evidence.patterns import cues_in

# Longer than this, a "sentence" is pasted output.
LONGEST_SENTENCE = 700
# Shorter lines ("Thanks!", "import torch") recur by chance, so they do not count as quotations.
SHORTEST_QUOTE = 25
CODE_LINES_KEPT = 20

# "```python" or "~~~", but not "```pip install x```", which is inline code.
FENCE = re.compile(r"(?:`{3,}+|~{3,}+)[^`]*+$")
# "On Tue, 3 Mar 2020, a reader wrote:", below which a mail program repeats the thread.
MAIL_TAIL = re.compile(
    r"On .{6,160} wrote:$|On (?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)\w{0,6}, .{0,20}\d{4}"
    r"|You are receiving this because|From: .{1,200}@|-{3,30} ?(?:Original|原始邮件)"
    r"|发件人[:：]|在 ?20\d\d.{0,120}写道"
)
# How a line of program output starts.
OUTPUT = re.compile(
    # 'File "train.py", line 3', "---> 12 loss()", "frame #3", "at org.x.Y.run("
    r'File "|Traceback \(|<ipython|-+> ?\d|frame #|#\d+ +0x|at [\w$]+\.[\w$.]+\('
    # "RuntimeError: ...", "fatal error: ...", "what(): ..."
    r"|[\w.]{0,60}(?:Error|Exception|Warning)(?: ?:|  |$)|(?:error|warning|note|fatal error): "
    r"|what\(\)|terminate called|CUDA kernel errors might|For debugging consider|Compile with .?TORCH_USE"
    # "2024-01-02 10:00", "E0102 ", "[INFO]", "[rank0]", "(Worker pid=7)"
    r"|\[?\d{4}-\d\d-\d\d[ T]\d|\[?\d\d:\d\d:\d\d|[IWEF]\d{4} |\[?(?:INFO|WARNING|ERROR|DEBUG|FATAL)\b"
    r"|\[rank|\[ *\d[\d.:/ ,-]*+\](?!\()|\([\w ]{1,30} pid="
    # "/usr/lib/...", "C:\...", a table's row, a template's "- [x]"
    r"|/[\w.-]+/|[A-Z]:\\|[|+=]-?[-=| ]|[-*•] \[[ xX]\]"
)
# "pip install x", "import torch", "config.allow_growth = True", "model.cuda()": code outside a fence.
BARE_CODE = re.compile(
    r"[$!] ?[a-z]|import [\w.]++(?: as \w++)?$|from [\w.]++ import "
    r"|(?:sudo|pip3?|conda|apt|apt-get|export|git|docker|python3?|cmake) [-a-zA-Z][^ ]*+(?: [^ ]++){0,9}$"
    r"|[\w.\[\]\"']{1,80} ?= ?[^= ]|[\w.]{1,80}\(.{0,200}\)[;:]?$"
)
# "[the guide](https://example.org/guide)" and "![screenshot](shot.png)".
LINK = re.compile(r"(!?)\[([^\[\]]{0,200})\]\(([^()\s]{0,500})\)")
# "<details>", "</b>", "<img src=...>": the HTML that people write in Markdown.
TAG = re.compile(r"</?(?:a|b|i|p|br|pre|code|em|strong|img|details|summary|div|li|ul|ol)\b[^<>]{0,500}>")
# "~~this fixed it~~", which its author has taken back.
STRUCK_OUT = re.compile(r"~~[^~]++~~")
# The "## ", "- " or "2) " before a line's words.
LINE_MARK = re.compile(r"(?:#{1,6} |[-*•] |\(?\d{1,2}[.)] )+")
# "@someone", but not the "@" in an e-mail address.
MENTION = re.compile(r"(?<![\w.])@([\w-]{1,40})")
# The ". " in "Done. Next" (but not in "e.g. this"), the "." in "Done.Next one", and "。".
SENTENCE_END = re.compile(
    r"[.!?。！？](?:(?<=[。！？])|(?<!e\.g\.)(?<!i\.e\.)(?<! \.\.\.) |(?<=[a-z]{2}.)(?=[A-Z][a-z]*+[ !,]))"
)


class Piece(NamedTuple):
    """One sentence, or one block of code."""

    text: str
    is_code: bool = False


@dataclass(frozen=True, slots=True)
class Prose:
    pieces: tuple[Piece, ...]
    # The earlier posts that this one quotes, by position in the thread.
    quoted: frozenset[int]
    mentions: frozenset[str]


def read_prose(body: str, position: int, seen: dict[str, int]) -> Prose:
    """Read one post. `seen` maps the thread's lines so far to their posts, and gains this post's lines.

    Some sources lose the ">" of a quotation, so a line that an earlier post had is taken as quoted too.
    """
    pieces: list[Piece] = []
    quoted: set[int] = set()
    code: list[str] = []
    for line, fenced in _lines(body):
        if not fenced and len(words := line.lstrip("> ")) >= SHORTEST_QUOTE:
            origin = seen.get(words, position) if line[0] == ">" else seen.setdefault(words, position)
            if origin != position:
                quoted.add(origin)
                continue
        if line[0] == ">":
            continue
        if fenced or OUTPUT.match(line) or _is_bare_code(line):
            code.append(line)
            continue
        if code:
            pieces += _block(code)
            code.clear()
        pieces += _sentences(line)
    pieces += _block(code)
    mentions = {name.lower() for p in pieces if "@" in p.text for name in MENTION.findall(p.text)}
    return Prose(tuple(pieces), frozenset(quoted), frozenset(mentions))


def _is_bare_code(line: str) -> bool:
    # "num_workers=0 fixed it for me" starts like code, and is a sentence.
    return bool(BARE_CODE.match(line)) and not cues_in(line[:LONGEST_SENTENCE]) & {"success", "failure"}


def _lines(body: str) -> Iterator[tuple[str, bool]]:
    """Each line that has words, and whether it lies in a code fence."""
    fenced = False
    for raw in _without_comments(body).splitlines():
        line = raw.strip()
        if not line:
            continue
        if line[0] in "`~" and FENCE.match(line):
            fenced = not fenced
        elif fenced:
            fenced = not line.endswith("```")
            yield line.removesuffix("```") or line, True
        elif MAIL_TAIL.match(line):
            return
        elif line.endswith("```") and line.count("```") == 1:
            fenced = True
            yield line.removesuffix("```"), False
        else:
            yield line, False


def _without_comments(body: str) -> str:
    """Issue templates keep their instructions in HTML comments."""
    first, *rest = body.split("<!--")
    return first + "".join(part.split("-->", 1)[-1] for part in rest)


def _block(lines: list[str]) -> list[Piece]:
    """The code that these lines start with. From the first line of output on, they are a log."""
    kept: list[str] = []
    for line in lines:
        if OUTPUT.match(line) or len(kept) == CODE_LINES_KEPT:
            break
        if not line.startswith(("import ", "from ", "#", "//", "```")):
            kept.append(line[:LONGEST_SENTENCE])
    return [Piece("\n".join(kept), is_code=True)] if kept else []


def _sentences(line: str) -> list[Piece]:
    if "](" in line:
        line = LINK.sub(_link_text, line)
    if "~~" in line:
        line = STRUCK_OUT.sub("", line)
    if "<" in line:
        line = TAG.sub(" ", line)
    if mark := LINE_MARK.match(line):
        line = line[mark.end() :]
    line = " ".join(line.replace("**", "").replace("`", "").split())
    pieces, start = [], 0
    while start < len(line):
        end = SENTENCE_END.search(line, start)
        text = line[start : end.start() + 1] if end else line[start:]
        if 1 < len(text) <= LONGEST_SENTENCE:
            pieces.append(Piece(text))
        start = end.end() if end else len(line)
    return pieces


def _link_text(link: re.Match[str]) -> str:
    is_image, text, address = link.groups()
    if is_image:
        return ""
    # "See this fix" says nothing without its address.
    return f"{text} ({address})" if "this" in text.lower() or "here" in text.lower() else text
