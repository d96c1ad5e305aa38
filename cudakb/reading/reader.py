"""Text in, failures out. Ingest and search both read through here."""

import re
from collections.abc import Iterable, Iterator, Set
from dataclasses import replace
from itertools import islice

from cudakb.reading.blocking import Blocking, launch_blocking
from cudakb.reading.clean import Log, clean
from cudakb.reading.compact import compact
from cudakb.reading.crash import (
    CrashLine,
    crash_lines,
    crash_near,
    describe_crash,
    gpu_crashes,
    other_crashes,
    root_crash,
)
from cudakb.reading.describe import decisive_hit, describe
from cudakb.reading.environment import PACKAGE_LIBRARIES, read_environment
from cudakb.reading.frames import library_frames, marked_libraries, python_calls
from cudakb.reading.job.suspects import read_job
from cudakb.reading.job.timeline import Timeline
from cudakb.reading.machine_report import take_machine_report
from cudakb.reading.phrase_table import PhraseTable
from cudakb.reading.roles import Candidate, initiating
from cudakb.reading.scan import Hit, Scan
from cudakb.reading.shapes import Severity
from cudakb.reading.sightings import Fits, find_sightings
from cudakb.reading.squash import squash
from cudakb.reading.terse import terse_errors
from cudakb.reading.types import ErrorLine, Failure, Reading, Role
from cudakb.reading.unknown import unknown_errors

# Raise this with any change that reads a stored report differently; workers then read them all again.
VERSION = 7
MOST_FAILURES = 4
FEW_PACKAGES = 2
SCANNED_AT_ONCE = 200
# Matches a program started at a prompt: "$ python train.py", "$ CUDA_VISIBLE_DEVICES=0 vllm serve".
COMMAND = re.compile(
    r"\$ (?:[A-Z_]{2,40}=\S{1,80} ){0,4}"
    r"(?:python3?|torchrun|accelerate|deepspeed|vllm|ollama|docker|nvcc|\./[\w.-]{1,60})\s"
)
MOST_COMMANDS = 200


def read(text: str, wordings: PhraseTable[str] | None = None, fits: Fits | None = None) -> Reading:
    """`wordings` are squashed phrases to find besides the reader's own, in the places that `fits` accepts."""
    text, machine = take_machine_report(text)
    log = Log(text)
    scan = Scan(log)
    crashes = crash_lines(scan)
    timeline = Timeline(scan)
    roots = _failing(timeline, crashes) or _terse(timeline, crashes)
    reading = _with_job(_skimmed(scan, _described(scan, roots), crashes), timeline, roots, crashes)
    sightings = (
        find_sightings(scan, wordings, reading.squashed, origin=timeline.origin, fits=fits)
        if wordings
        else ()
    )
    return replace(
        reading,
        lines=_lines(scan, roots, timeline.hits),
        environment=reading.environment | machine.environment,
        machine_problems=machine.problems,
        sightings=() if _is_other_hardware(scan) else sightings,
        libraries=_libraries(reading) or _libraries_without_failure(log, reading.text),
    )


def skim(
    texts: Iterable[str], wordings: PhraseTable[str] | None = None, fits: Fits | None = None
) -> list[Reading]:
    """As `read`, without what only the answer to a paste needs: `job`, `libraries` and the like."""
    scans = list(_scans(texts))
    crashes = list(map(crash_lines, scans))
    roots = list(map(_failing, map(Timeline, scans), crashes))
    readings = list(map(_skimmed, scans, list(map(_described, scans, roots)), crashes))
    if wordings is None:
        return readings
    return [_with_sightings(*each, wordings, fits) for each in zip(readings, scans, roots, strict=True)]


def logged_failures(texts: Iterable[str], known: Iterable[Set[str]]) -> list[tuple[str, tuple[Failure, ...]]]:
    """Each text cleaned, with only the recognised failures that a program's own output shows in it.

    `known` holds a set of errors for each text. A text that shows no others is given no failures.
    """
    return [(scan.log.text, _logged(scan, errors)) for scan, errors in zip(_scans(texts), known, strict=True)]


def display_lines(text: str) -> list[str]:
    """One cleaned string for each line of the text as sent."""
    return [line.strip("\r").replace("\r", "\n") for line in clean(text).split("\n")]


def _scans(texts: Iterable[str]) -> Iterator[Scan]:
    # Taking many texts through one step at a time keeps that step's tables in the processor's cache.
    waiting = iter(texts)
    while logs := [Log(text) for text in islice(waiting, SCANNED_AT_ONCE)]:
        yield from [Scan(log) for log in logs]


def _logged(scan: Scan, known: Set[str]) -> tuple[Failure, ...]:
    timeline = Timeline(scan)
    if not _shows_error(scan) or all(hit.error in known for hit in timeline.hits):
        return ()
    return _described(scan, _failing(timeline, []))


def _skimmed(scan: Scan, failures: tuple[Failure, ...], crashes: list[CrashLine]) -> Reading:
    plain = scan.log.whole()
    # The crash of a run with a failure is the one that reports it, or the next.
    first = failures[0].line_number if failures else 0
    later = [line for line in crashes if scan.log.line_number(line.start) >= first]
    root = root_crash(scan, later or crashes)
    crash = describe_crash(scan, root) if root else None
    taken = {failure.line_number for failure in failures if not failure.doubtful}
    crashes = [line for line in crashes if scan.log.line_number(line.start) not in taken]
    return Reading(
        plain,
        failures,
        crash=crash,
        other_crashes=other_crashes(scan, crashes, None if taken else crash),
        environment=read_environment(plain),
        rocm=_is_rocm(scan),
        squashed=scan.log.squashed if plain == scan.log.text else squash(scan.log.text),
    )


def _with_job(
    reading: Reading, timeline: Timeline, roots: list[Candidate], crashes: list[CrashLine]
) -> Reading:
    scan, crash = timeline.scan, reading.crash
    failures = tuple(
        replace(failure, origin=timeline.origin(scan.log.offset(root.best.start)))
        for failure, root in zip(reading.failures, roots, strict=True)
    )
    certain = [root for root, failure in zip(roots, failures, strict=True) if not failure.doubtful]
    starts = (line.start for line in crashes if crash and scan.log.line_number(line.start) == crash.number)
    job, died_at = read_job(timeline, certain, next(starts, None))
    if died_at is not None and (line := crash_near(scan, died_at)):
        crash = describe_crash(scan, line)
    return replace(reading, failures=failures, crash=crash, job=job)


def _with_sightings(
    reading: Reading, scan: Scan, roots: list[Candidate], wordings: PhraseTable[str], fits: Fits | None
) -> Reading:
    # Most sightings only repeat a known failure's message, to which rules are applied anyway.
    seen = " ".join(f.subject for f in reading.failures if f.error != "unknown" and not f.doubtful)
    sightings = (
        () if _is_other_hardware(scan) else find_sightings(scan, wordings, reading.squashed, seen, fits=fits)
    )
    lines = _lines(scan, roots, scan.hits) if sightings else ()
    return replace(reading, sightings=sightings, lines=lines)


def _is_rocm(scan: Scan) -> bool:
    return bool(scan.signs["rocm"]) and not scan.signs["nvidia"]


def _is_other_hardware(scan: Scan) -> bool:
    return _is_rocm(scan) or bool(scan.signs["other_device"] and not scan.signs["nvidia"])


def _shows_error(scan: Scan) -> bool:
    return any(hit.severity > Severity.VAGUE and not hit.mentioned for hit in scan.hits)


def _is_blocking(log: Log) -> bool:
    return "cudalaunchblocking1" in log.squashed and launch_blocking(compact(log.text)) is Blocking.ON


def _described(scan: Scan, roots: list[Candidate]) -> tuple[Failure, ...]:
    blocking = bool(roots) and _is_blocking(scan.log)
    return tuple(describe(scan, root, blocking) for root in roots)


def _commands(log: Log) -> list[int]:
    return [log.place(found.start()) for found in islice(COMMAND.finditer(log.text), MOST_COMMANDS)]


def _failing(timeline: Timeline, crashes: list[CrashLine]) -> list[Candidate]:
    scan = timeline.scan
    if _is_other_hardware(scan):
        return []
    hits = timeline.hits
    if not _shows_error(scan):
        unknown, unrelated = unknown_errors(scan)
        unknown += gpu_crashes(scan, crashes)
        # Beside another error, a warning or a line of quoted code is not what stopped the program.
        hits = [hit for hit in hits + unknown if hit.severity > Severity.WARNING or not unrelated]
        if any(hit.severity == Severity.WARNING for hit in hits):
            hits = [hit for hit in hits if hit.severity != Severity.VAGUE]
    roots = initiating(hits, _commands(scan.log) if len(hits) > 1 else [], timeline)
    further = [c for c in roots[1:] if c.severity > Severity.VAGUE and not c.best.mentioned]
    failing = (roots[:1] + further)[:MOST_FAILURES]
    for candidate in failing:
        candidate.best = decisive_hit(scan, candidate)
    return failing


def _terse(timeline: Timeline, crashes: list[CrashLine]) -> list[Candidate]:
    hits = terse_errors(timeline.scan, crashes)
    return initiating(hits, [], timeline) if hits and not _is_other_hardware(timeline.scan) else []


def _lines(scan: Scan, roots: list[Candidate], hits: list[Hit]) -> tuple[ErrorLine, ...]:
    log = scan.log
    marks = [(start, Role.ADVICE, "") for start, _ in scan.signs["advice"]]
    marks += [(start, Role.HARMLESS, "") for start, _ in scan.signs["harmless"]]
    marks += [(start, Role.TEARDOWN, "") for start, _ in scan.signs["teardown"] if roots]
    repeats = {(root.error, root.severity) for root in roots}
    for hit in {*hits, *(root.best for root in roots)}:
        if any(hit == root.best for root in roots):
            role = Role.INITIATING
        elif hit.severity <= Severity.WARNING or not roots:
            role = Role.HARMLESS
        elif scan.follows("teardown", hit.start, 60):
            role = Role.TEARDOWN
        else:
            role = Role.INITIATING if (hit.error, hit.severity) in repeats else Role.FALLOUT
        if role is Role.INITIATING or not hit.mentioned:
            marks.append((hit.start, role, hit.error))
    # A line has one role: the first of its roles in the order of Role.
    lines: dict[int, ErrorLine] = {}
    order = list(Role)
    for place, role, error in sorted(marks, key=lambda mark: (order.index(mark[1]), not mark[2], mark[0])):
        offset = log.offset(place)
        number = log.line_number(offset)
        if number not in lines:
            lines[number] = ErrorLine(number, role, error, log.rank(offset))
    return tuple(lines[number] for number in sorted(lines))


def _libraries(reading: Reading) -> tuple[str, ...]:
    slugs = [slug for failure in reading.failures for slug in failure.libraries]
    stated = [PACKAGE_LIBRARIES[name] for name in reading.environment if name in PACKAGE_LIBRARIES]
    # With no frames to go by, the few packages whose versions the reporter picked out are the ones in use.
    if reading.primary and not reading.primary.has_stack and len(stated) <= FEW_PACKAGES:
        slugs += stated
    return tuple(dict.fromkeys(slugs))


def _libraries_without_failure(log: Log, plain: str) -> tuple[str, ...]:
    frames = library_frames(python_calls(plain[-4000:]))
    return tuple(
        dict.fromkeys([*(f.library for f in frames[::-1] if f), *marked_libraries(log.squashed[-2000:])])
    )
