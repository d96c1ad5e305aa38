"""When an error that a text names may not be its trouble, so that no answer may be certain."""

from kb.reading.roles import Candidate
from kb.reading.scan import Hit, Scan
from kb.reading.shapes import Rank
from kb.reading.unknown import unknown_errors

# In letters and digits. A text this long that shows no more than a warning is likely about something else.
LONG = 1500
# A mention this short is a name dropped in passing, not a quoted message.
PASSING = 30
# How far the message of a fall back to the CPU runs on from its first words.
FALL_BACK = 350
# Databases and X11 have XIDs too. Other than as the driver spells it or nearly alone
# on its line, the word needs one of these in the text.
XID_WITNESSES = ("nvrm", "nvidia", "gpu", "cuda", "dcgm", "nvlink", "ecc", "pci")


def is_doubtful(scan: Scan, candidate: Candidate) -> bool:
    hit, length = candidate.best, len(scan.log.squashed)
    if hit.rank == Rank.QUOTED or (scan.signs["maybe_rocm"] and not scan.signs["nvidia"]):
        return True
    if _is_another_xid(scan, hit) or _died_of_something_later(scan, hit):
        return True
    if hit.rank == Rank.WARNING:
        if candidate.traits.family == "memory":
            # The allocator warns, and carries on with less.
            return length > LONG or scan.follows("not_a_failure", hit.end + 120, 120)
        return length > LONG and not scan.signs["gpu_wanted"] and not any(h.mentioned for h in scan.hits)
    passing = hit.mentioned and len(candidate.hits) == 1 and hit.end - hit.start < PASSING
    return passing and length > 2 * LONG


def _died_of_something_later(scan: Scan, hit: Hit) -> bool:
    if not scan.follows("falls_back", hit.start, FALL_BACK):
        return False
    _, unrelated = unknown_errors(scan)
    return any(place > hit.end and not scan.follows("teardown", place, 0) for place in unrelated)


def _is_another_xid(scan: Scan, hit: Hit) -> bool:
    log = scan.log
    if not log.squashed.startswith("xid", hit.start) or log.text.startswith("Xid", log.offset(hit.start)):
        return False
    first, last = log.line_span(log.offset(hit.start))
    return last - first > PASSING and not any(word in log.squashed for word in XID_WITNESSES)
