"""A paste of a line or two that names the GPU and a trouble, with nothing to mark it as a crash."""

import re
from itertools import islice

from cudakb.lazy import lazy_pattern
from cudakb.reading.crash import CrashLine
from cudakb.reading.crash_forms import Weight
from cudakb.reading.gpu_modules import FAILED_IMPORT
from cudakb.reading.gpu_stack import mentions_gpu
from cudakb.reading.scan import Hit, Scan
from cudakb.reading.unknown import unknown_hit

# A longer text has room for the crash itself, and its other lines are beside the point.
SHORT_PASTE = 600
# Fewer are keywords, unless they are punctuated as a program's output.
LEAST_WORDS = 5
# Matches the marks in "compile(): failed" and "cannot find -l:libcuda.so.1".
PRINTED = lazy_pattern(r"\S:\s?\S|\(\)")
# These compile a model or spread it over GPUs. Their own exceptions are no plain mistake in Python.
MACHINERY = ("torch._dynamo.", "torch.distributed.", "jaxlib.", "jax.errors.JaxRuntimeError")
# Matches "failed", "is not supported" and "too old", but not "0 errors" or "-Werror".
TROUBLE = lazy_pattern(
    r"(?<!\b0 )(?<![\w-])(?:errors?|fail(?:s|ed|ure)?|fatal"
    r"|cannot|can't|could not|couldn't|unable to"
    r"|(?:not|n't) (?:be )?(?:found|support(?:ed)?|available|compatible|permitted|implemented|match|start)"
    r"|no such|un(?:available|supported|defined)|in(?:compatible|valid|sufficient)|mismatch|too (?:old|new)"
    r"|corrupted|timed out|exceeds)(?![\w=-])",
    re.IGNORECASE,
)
# Matches a logger's level below that of an error, or a success: "level=WARN", ": W tensorflow/", "no error".
WARNING = lazy_pattern(r"\b(?:WARN(?:ING)?|INFO|DEBUG)\b|(?:^|: )[IW] \w|\bno error")
# Matches a path, which may hold any word, but not the name of a library or of one of NVIDIA's programs:
# "/envs/cuda/" in "/envs/cuda/a.so", and "/usr/bin/" in "/usr/bin/nvidia-ctk".
PATH = lazy_pattern(r"\S*[/\\](?:(?!nvidia-|\S*\.(?:so|dll)\b)\S*)?")
# Matches what people type: a question, or words with no capital and no punctuation.
TYPED = lazy_pattern(r"(?i:how|why|what|which|is|are|can|does|do|should)\b.*|.*\?|[a-z\d .]*", re.DOTALL)


def terse_errors(scan: Scan, crashes: list[CrashLine]) -> list[Hit]:
    """Somebody picked these lines as their error, so the first that tells of a trouble is taken for one."""
    log, text = scan.log, scan.log.text.strip()
    if len(text) > SHORT_PASTE or TYPED.fullmatch(text):
        return []
    for line in crashes:
        is_signal = line.weight == Weight.SIGNAL and line.type != "SIGKILL"
        if (is_signal and mentions_gpu(text)) or (len(crashes) == 1 and _is_machinery(line)):
            return [unknown_hit(log, line.start, line.message_start + len(line.message))]
    if not crashes and (failed := FAILED_IMPORT.search(log.text)):
        return [unknown_hit(log, *failed.span())] if _tells_of_gpu(scan, failed.start()) else []
    # A crash was judged by its own message and frames.
    is_keywords = len(text.split()) < LEAST_WORDS and not PRINTED.search(text)
    if is_keywords or any(line.weight != Weight.LOGGED for line in crashes):
        return []
    telling = (trouble for trouble in TROUBLE.finditer(log.text) if _tells_of_gpu(scan, trouble.start()))
    return [unknown_hit(log, *trouble.span()) for trouble in islice(telling, 1)]


def _is_machinery(line: CrashLine) -> bool:
    return line.weight == Weight.REPORT and line.type.startswith(MACHINERY)


def _tells_of_gpu(scan: Scan, offset: int) -> bool:
    log, place = scan.log, scan.log.place(offset)
    start, end = log.line_span(offset)
    line = PATH.sub("", log.text[start:end])
    advice = any(log.place(start) <= at < log.place(end) for at, _ in scan.signs["advice"])
    survived = scan.is_harmless(place) or scan.is_warning(place) or WARNING.search(line) or "?" in line
    return mentions_gpu(line) and not (advice or survived or log.in_heading(offset))
