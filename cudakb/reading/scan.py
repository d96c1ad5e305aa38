"""Find every place where a text names an error."""

import re
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, replace

from cudakb.lazy import lazy_pattern
from cudakb.reading.clean import Log
from cudakb.reading.lexicon import Meaning, occurrences, pattern_matches
from cudakb.reading.numbers import EVENTS, numbered_error
from cudakb.reading.quotations import is_mention, is_quoted, is_retold
from cudakb.reading.shapes import Severity, Shape, traits_of

# Distances, in letters and digits.
NEAR = 250
UNLESS = 110
SAME_STATEMENT = 130
# In characters. It bounds the work where letters are few and far between.
LONGEST_NOTICE = 2000
# A shorter phrase could be part of other words, so it must start and end as a word does.
SHORT = 20
# Matches the rest of a file's name that starts as a phrase ends: "_config.json" after "requires sm80".
NAME_GOES_ON = lazy_pattern(r"\w{0,60}\.(?:py|json|ya?ml|toml|txt)\b")
# Matches what precedes a message that is a program's own report: "error: ", "(2 vs. 0) ", "failure 2 '".
INTRODUCED = lazy_pattern(r"(?:[:)(,'\"=\]-]|\berror|\d)[\s`*'\"]{0,6}$", re.IGNORECASE)
# Matches the start of another report: "ImportError: ", "Traceback (", "Check failed".
NEW_REPORT = lazy_pattern(r"[a-zA-Z]Error: |Traceback \(|Check failed|what\(\)|NCCL WARN")
# Matches the end of a warning: "error: ", Python's echo of "warnings.warn(", or the rest of a line that
# says "Warning" and does not end in a colon.
WARNING_END = lazy_pattern(r"\b[Ee]rror: |\bwarn\(|(?i:warning)[^\r\n]{4,400}(?<!:)[\r\n]")
# Matches a line break.
BREAK = lazy_pattern(r"[\r\n]")
# Matches what leads a message, without white space: "ValueError:", "**ExceptionMessage:**", "what():".
RAISED = lazy_pattern(r"(?:[Ee]rror|ERROR|Exception|ExceptionMessage|FATAL|what\(\)):")
# Matches the rest of a line that ends well: ". Falling back to the CPU".
WORKED_ROUND = lazy_pattern(r"[^\r\n]{0,40}[Ff]alling back to")
# These may be missing, or fail, without stopping a program.
OPTIONAL_FAMILIES = ("install", "driver")
OPTIONAL_ERRORS = ("gpu-too-old", "ipc-failure", "cuda:217", "cuda:711")


@dataclass(frozen=True, slots=True)
class Hit:
    """An error named between two places of the squashed text."""

    start: int
    end: int
    shape: Shape
    severity: Severity
    mentioned: bool = False
    # A person copied it into a sentence. Where the log itself is there too, that counts.
    retold: bool = False

    @property
    def error(self) -> str:
        return self.shape.error


class Scan:
    def __init__(self, log: Log) -> None:
        self.log = log
        # The start and end of each sign, by name, in order.
        self.signs: dict[str, list[tuple[int, int]]] = defaultdict(list)
        found = []
        for start, end, meaning in occurrences(log.squashed):
            if not meaning.sign:
                found.append((start, end, meaning))
            elif is_whole(log, start, end, open_ended=True):
                self.signs[meaning.sign].append((start, end))
        for spans in self.signs.values():
            spans.sort()
        hits = [hit for start, end, meaning in found if (hit := self._hit(start, end, meaning))]
        for start, end, shape in pattern_matches(log.squashed):
            if self._fits(start, end, shape):
                hits.append(Hit(start, end, shape, shape.severity))
        judged = [self._judged(hit) for hit in hits if not self.is_harmless(hit.start)]
        self.hits = _without_overlaps(judged) if len(judged) > 1 else judged

    def follows(self, sign: str, place: int, within: int) -> bool:
        """Whether a sign starts at `place`, or ends shortly before it."""
        spans = self.signs[sign]
        before = bisect_right(spans, (place, len(self.log.squashed)))
        return before > 0 and spans[before - 1][1] + within >= place

    def is_harmless(self, place: int) -> bool:
        """Whether the text at `place` goes on from a notice that healthy programs print."""
        return self._continues("harmless", place, 110, NEW_REPORT, BREAK)

    def is_warning(self, place: int) -> bool:
        """Whether the text at `place` goes on from a warning's first words."""
        if "WARNING " in self.log.prefix(self.log.offset(place)):
            return True
        return self._continues("warning", place, 150, NEW_REPORT, WARNING_END)

    def is_fall_back(self, place: int) -> bool:
        """Whether the text at `place` is part of a notice that the program goes on without the GPU."""
        return self._continues("falls_back", place, 350, NEW_REPORT, BREAK)

    def _continues(self, sign: str, place: int, within: int, *ends: re.Pattern[str]) -> bool:
        if not self.follows(sign, place, within):
            return False
        log, spans = self.log, self.signs[sign]
        start, _ = spans[bisect_right(spans, (place, len(log.squashed))) - 1]
        last = log.offset(place) + 1
        first = max(log.offset(start), last - LONGEST_NOTICE)
        return start == place or not any(end.search(log.text, first, last) for end in ends)

    def _hit(self, start: int, end: int, meaning: Meaning) -> Hit | None:
        log = self.log
        if meaning.shape is None:
            numbered = is_whole(log, start, end, True) and numbered_error(
                meaning.lead, log.text, log.offset(end - 1) + 1
            )
            if not numbered:
                return None
            severity = traits_of(numbered[0]).severity
            # Numbers changed between releases, so a name or message beside one is the better witness.
            return Hit(
                start,
                log.place(numbered[1]),
                Shape(numbered[0], severity, fallback=meaning.lead not in EVENTS),
                severity,
            )
        if not is_whole(log, start, end) or not self._fits(start, end, meaning.shape):
            return None
        if meaning.needs and not self._is_reported_by(meaning.needs, start, end):
            return None
        return Hit(
            start,
            end,
            replace(meaning.shape, fallback=True) if meaning.needs else meaning.shape,
            meaning.shape.severity,
        )

    def _fits(self, start: int, end: int, shape: Shape) -> bool:
        log = self.log
        if shape.near and not any(phrase in log.around(start, end, NEAR, NEAR) for phrase in shape.near):
            return False
        if shape.unless and any(phrase in log.around(start, end, UNLESS, UNLESS) for phrase in shape.unless):
            return False
        if shape.raised and not RAISED.search("".join(self._before(start, UNLESS).split())):
            return False
        if shape.written is None:
            return True
        return bool(shape.written.search("".join(log.plain(log.offset(start), log.offset(end) + 3).split())))

    def _before(self, place: int, count: int) -> str:
        offset = self.log.offset(place)
        return self.log.plain(max(self.log.offset(place - count), offset - LONGEST_NOTICE), offset)

    def _is_reported_by(self, library: str, start: int, end: int) -> bool:
        log = self.log
        before = self._before(start, 8)
        # TensorFlow's own statuses are spelled "Invalid argument: …" and "InvalidArgumentError".
        if not INTRODUCED.search(before) or log.text.startswith((":", "Error"), log.offset(end - 1) + 1):
            return False
        if library == "cuda":
            # "invalid argument" is NCCL's own in "NCCL error: ", but CUDA's in "NCCL WARN Cuda failure ".
            lead = log.around(start, start, 25, 0)
            is_nccl = "nccl" in lead and not lead.endswith("cudafailure")
            return self.follows("cuda_error", start, 120) and not is_nccl
        if library == "nccl":
            lead = log.around(start, start, 130, 0)
            return "ncclerror" in lead or "ncclfailure" in lead or lead.endswith("nccl")
        # ggml reports cuBLAS's messages as CUDA's.
        if library == "cublas" and log.around(start, start, 9, 0) == "cudaerror":
            return True
        return library in log.around(
            start, start, 200 if library == "cublas" else 20, 90 if library == "cublas" else 0
        )

    def _judged(self, hit: Hit) -> Hit:
        if is_quoted(self.log, hit.start, hit.end):
            return replace(hit, severity=Severity.QUOTED)
        optional = traits_of(hit.error).family in OPTIONAL_FAMILIES or hit.error in OPTIONAL_ERRORS
        if optional and (self.is_warning(hit.start) or self._is_worked_round(hit)):
            hit = replace(hit, severity=min(hit.severity, Severity.WARNING))
        if is_mention(self.log, hit.start, hit.end):
            return replace(hit, mentioned=True)
        return replace(hit, retold=True) if is_retold(self.log, hit.start) else hit

    def _is_worked_round(self, hit: Hit) -> bool:
        last = self.log.offset(hit.end - 1)
        return bool(WORKED_ROUND.match(self.log.text, last + 1))


def is_whole(log: Log, start: int, end: int, open_ended: bool = False) -> bool:
    """Whether a phrase is no part of other words."""
    if end - start >= SHORT:
        return True
    text, first = log.text, log.offset(start)
    if text[first - 1 : first].islower() and text[first - 1].isascii() and text[first].islower():
        return False
    if open_ended:
        return True
    last = log.offset(end - 1)
    following = text[last + 1 : last + 2]
    goes_on = following.isascii() and (following.isdigit() if text[last].isdigit() else following.islower())
    return not (goes_on or NAME_GOES_ON.match(text, last + 1))


def _without_overlaps(hits: list[Hit]) -> list[Hit]:
    """In order. A longer phrase wins over one inside it, and a fallback yields to an exact hit beside it."""
    exact = sorted((hit for hit in hits if not hit.shape.fallback), key=_longest_first)
    starts = [hit.start for hit in exact]

    def is_superseded(hit: Hit) -> bool:
        nearby = exact[
            bisect_right(starts, hit.start - SAME_STATEMENT) : bisect_right(starts, hit.end + SAME_STATEMENT)
        ]
        return any(other.severity > Severity.QUOTED and _same_subject(hit, other) for other in nearby)

    kept: list[Hit] = []
    for hit in sorted(
        exact + [h for h in hits if h.shape.fallback and not is_superseded(h)], key=_longest_first
    ):
        if not kept or hit.end > kept[-1].end:
            # "CUDA error: invalid device symbol" starts as the name cudaErrorInvalidDevice is spelled.
            if (
                kept
                and hit.start < kept[-1].end
                and hit.start - kept[-1].start < 10
                and _renames(kept[-1], hit)
            ):
                kept.pop()
            # A message beats the number before it: "CUDA error 3: invalid argument".
            if kept and kept[-1].shape.fallback and hit.shape.fallback and _renames(kept[-1], hit):
                kept.pop()
            kept.append(hit)
    return kept


def _longest_first(hit: Hit) -> tuple[int, int, int]:
    return hit.start, -hit.end, -hit.severity


def _same_subject(fallback: Hit, exact: Hit) -> bool:
    if exact.start < fallback.start < exact.end < fallback.end:
        return False
    library = fallback.error.partition(":")[0].partition("-")[0]
    if library == "assert":
        return exact.error.startswith("assert:")
    # In "CUDA error = 3: CUDNN_STATUS_BAD_PARAM" the number is cuDNN's.
    if library == "cuda" and exact.start == fallback.end and ":" in exact.error:
        return True
    return exact.error != fallback.error and (exact.error.startswith(library) or exact.error == "torch-oom")


def _renames(earlier: Hit, later: Hit) -> bool:
    same_library = earlier.error.partition(":")[0].partition("-")[0] == later.error.partition(":")[0]
    return same_library and earlier.error != later.error and later.start - earlier.end < 60
