"""What ended a run, in any wording, and whether it came from the GPU stack."""

import re
from collections import deque
from dataclasses import dataclass
from functools import cache
from itertools import islice, pairwise

from cudakb.reading.crash_forms import FORMS, WRAPPER, CrashForm, Weight
from cudakb.reading.describe import (
    LONGEST_LINE,
    MESSAGE_END,
    PROSE_RESUMES,
    STACK_AFTER,
    STACK_BEFORE,
    TRACEBACK,
    line_text,
)
from cudakb.reading.frames import MOST_CALLS, python_calls
from cudakb.reading.gpu_stack import blames_gpu_code, is_gpu_code, speaks_of_gpu
from cudakb.reading.phrase_table import PhraseTable, grouped_table
from cudakb.reading.quotations import is_quoted
from cudakb.reading.scan import Hit, Scan
from cudakb.reading.traceback_ends import traceback_ends
from cudakb.reading.types import Call, Crash
from cudakb.reading.unknown import is_known, known_error, unknown_hit

# Anchors that are looked at, from the start of the text and from its end.
MOST_ANCHORS = 150
# Characters before and after an anchor in which its form must lie.
BEFORE, AFTER = 160, 260
LONGEST_MESSAGE = 400
# A GPU named later in a message is a detail, or the reporter's own words.
SPEAKS_WITHIN = 200
MOST_CRASHES = 20
MOST_OTHERS = 5
# How many lines are searched for a traceback of their own.
MOST_TRIED = 12
# Somebody asked the program to stop, so any other report says more.
STOPPED = ("KeyboardInterrupt", "SystemExit")
HANDLING = "During handling of the above exception"
# Matches what stands before a crash that the program survived: "Exception ignored in: ", "WARNING: ".
SURVIVED = re.compile(r"Exception ignored|atexit|^\W{0,4}(?:WARNING|Warning)|[a-z]Warning: ")
# Matches a person's words before an error's name: "I get a ".
SPOKEN = re.compile(r"\b(?:I|[Ww]e|[Aa]n?|[Tt]he|this|with|of|causes?|gets?|raises?|throws?)\W{1,4}$")


@dataclass(frozen=True, slots=True)
class CrashLine:
    type: str
    weight: Weight
    # Offsets in the text: of the report, and of its message.
    start: int
    message_start: int
    message: str
    spoken: bool


def crash_lines(scan: Scan) -> list[CrashLine]:
    """In the text's order, one for each report."""
    anchors = _anchors().find(scan.log.text)
    lines = _reports(scan, [*islice(anchors, MOST_ANCHORS), *deque(anchors, MOST_ANCHORS)])
    taken = {scan.log.line_span(line.start) for line in lines}
    ends = (found for found in traceback_ends(scan.log) if scan.log.line_span(found.start()) not in taken)
    return sorted([*lines, *(_exception_line(scan, found) for found in ends)], key=lambda line: line.start)


def crash_near(scan: Scan, offset: int) -> CrashLine | None:
    """The report that a line holds, wherever in a long log it stands."""
    start, end = scan.log.line_span(offset)
    start, end = max(start, offset - BEFORE), min(end, offset + AFTER)
    anchors = _anchors().find(scan.log.text[start:end])
    reports = _reports(scan, [(start + a, start + b, forms) for a, b, forms in anchors])
    # In "srun: error: gpu-07: task 5: Killed", the kill says more than "error:".
    return next((line for line in reports if line.weight != Weight.LOGGED), reports[0] if reports else None)


def _reports(scan: Scan, chosen: list[tuple[int, int, list[CrashForm]]]) -> list[CrashLine]:
    found = (_crash_line(scan, form, start, end) for start, end, forms in chosen for form in forms)
    lines: list[CrashLine] = []
    for line in sorted(filter(None, found), key=lambda line: (line.start, -line.weight)):
        # "RuntimeError: Check failed: …" is one report.
        inside = lines and line.start <= lines[-1].message_start + len(lines[-1].message)
        if not inside or line.weight > lines[-1].weight:
            lines.append(line)
    return lines


def root_crash(scan: Scan, lines: list[CrashLine]) -> CrashLine | None:
    """The first of the heaviest reports. If one exception was raised while handling another, it counts."""
    heaviest = max(((not line.spoken, line.weight) for line in lines), default=None)
    candidates = [line for line in lines if (not line.spoken, line.weight) == heaviest]
    for line, following in pairwise(candidates):
        end = min(following.start, line.message_start + len(line.message) + 2 * AFTER)
        if scan.log.text.find(HANDLING, line.start, end) < 0 or is_from_gpu(scan, line):
            return line
    return candidates[-1] if candidates else None


def is_from_gpu(scan: Scan, line: CrashLine) -> bool:
    """By what it says, or by the code that raised it."""
    if line.weight == Weight.WRAPPER or line.type == "SIGKILL":
        return False
    log = scan.log
    if scan.is_warning(log.place(line.message_start)):
        return False
    if speaks_of_gpu(f"{line.type} {line.message[:SPEAKS_WITHIN]}") or blames_gpu_code(line.message):
        return True
    # A compiler or an assertion names its file before the message.
    own_line = log.text[max(log.line_span(line.start)[0], line.start - BEFORE) : line.message_start]
    calls = _stack(scan, line)[:1] if line.weight > Weight.LOGGED else []
    return line.weight > Weight.LOGGED and any(map(is_gpu_code, [own_line, *(call.path for call in calls)]))


def gpu_crashes(scan: Scan, crashes: list[CrashLine]) -> list[Hit]:
    """The first crash that was raised in the GPU stack, or about it."""
    unread = (line for line in crashes if not line.spoken and not is_known(scan, line.start))
    line = next((line for line in islice(unread, MOST_CRASHES) if is_from_gpu(scan, line)), None)
    if line is None:
        return []
    # An assertion may have no message.
    start = line.message_start if line.message else line.start
    return [unknown_hit(scan.log, start, line.message_start + min(len(line.message), 40))]


def describe_crash(scan: Scan, line: CrashLine) -> Crash:
    return Crash(
        type=line.type,
        message=line.message,
        number=scan.log.line_number(line.start),
        line_text=line_text(scan.log, line.start),
        stack=tuple(_stack(scan, line)[:MOST_CALLS]),
        is_wrapper=line.weight == Weight.WRAPPER,
        error=known_error(scan, line.start),
    )


def other_crashes(scan: Scan, lines: list[CrashLine], root: Crash | None) -> tuple[Crash, ...]:
    """`root`, then those of `lines` that have a traceback and another message. Wrappers come last."""
    found = {(root.type, root.message): root} if root else {}
    reports = (line for line in lines if line.weight != Weight.LOGGED and not line.spoken)
    for line in islice(sorted(reports, key=lambda line: line.weight == Weight.WRAPPER), MOST_TRIED):
        # A heading often quotes the error before the log shows it.
        earlier = found.get((line.type, line.message))
        if not (earlier and earlier.stack) and (crash := describe_crash(scan, line)).stack:
            found[line.type, line.message] = crash
    return tuple(found.values())[:MOST_OTHERS]


@cache
def _anchors() -> PhraseTable[list[CrashForm]]:
    return grouped_table((anchor, form) for form in FORMS for anchor in form.anchors)


def _crash_line(scan: Scan, form: CrashForm, anchor_start: int, anchor_end: int) -> CrashLine | None:
    log = scan.log
    line_start, _ = log.line_span(anchor_start)
    if log.in_heading(anchor_start):
        return None
    first, last = max(line_start, anchor_start - BEFORE), anchor_end + AFTER
    matches = form.pattern.finditer(log.text, first, last)
    found = next((m for m in matches if m.start() < anchor_end and m.end() > anchor_start), None)
    if not found:
        return None
    before, place = log.text[first : found.start()], log.place(found.start())
    kind, message = form.type or found["type"], _message(scan, found.start("message"))
    starts_line = not log.plain(first, found.start()).strip(" \t`-")
    # An exception's name with no message is a report only on a line of its own.
    if not (starts_line or form.type or ":" in found[0]):
        return None
    if scan.is_warning(place) or scan.is_harmless(log.place(found.end())) or SURVIVED.search(before):
        return None
    if not starts_line and is_quoted(log, place, max(log.place(found.end()), place + 1)):
        return None
    weight = Weight.WRAPPER if WRAPPER.search(f"{kind} {message}") else form.weight
    return CrashLine(
        kind, weight, found.start(), found.start("message"), message, bool(SPOKEN.search(before))
    )


def _exception_line(scan: Scan, found: re.Match[str]) -> CrashLine:
    kind, message = found["type"], _message(scan, found.start("message"))
    weight = Weight.LOGGED if kind in STOPPED else Weight.REPORT
    weight = Weight.WRAPPER if WRAPPER.search(f"{kind} {message}") else weight
    return CrashLine(kind, weight, found.start(), found.start("message"), message, spoken=False)


def _message(scan: Scan, start: int) -> str:
    text = scan.log.text[start : start + LONGEST_MESSAGE]
    for mark in (MESSAGE_END, PROSE_RESUMES):
        if end := mark.search(text):
            text = text[: end.start()]
    text = text.strip(" \t*")
    # A lone backtick closes the Markdown that quoted the line.
    return text.removesuffix("`") if text.count("`") == 1 else text


def _stack(scan: Scan, line: CrashLine) -> list[Call]:
    """Nearest to the crash first."""
    log, rank = scan.log, scan.log.rank(line.start)
    if line.weight == Weight.SIGNAL:
        # Python's fault handler prints its stack after the signal, innermost first.
        return python_calls(log.after(line.start, STACK_AFTER, rank).partition(TRACEBACK)[0])
    before = log.before(line.start, STACK_BEFORE, rank).rpartition(TRACEBACK)[2]
    return python_calls(before)[::-1] if ".py" in before[-LONGEST_LINE * 2 :] else []
