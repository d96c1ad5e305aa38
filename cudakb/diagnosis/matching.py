"""The write-ups that fit a log's failures."""

from dataclasses import replace
from textwrap import shorten

from cudakb.diagnosis.knowledge import Knowledge
from cudakb.diagnosis.types import Match, WriteUp
from cudakb.lazy import lazy_pattern
from cudakb.reading.job.events import WAITING
from cudakb.reading.squash import squash
from cudakb.reading.types import Failure, Reading
from cudakb.writeups.content import Content
from cudakb.writeups.matcher import Choice, RuleMatch
from cudakb.writeups.scope import agrees

# The cosine with an example line above which a write-up is worth showing, its fixes are worth trying,
# and it is the answer.
RESEMBLES = 0.2
LIKELY = 0.45
SAME_WORDING = 0.8
MOST_RESEMBLING = 3
UNDERNEATH = frozenset({"container-toolkit", "cublas", "cuda-toolkit", "cudnn", "driver", "pytorch"})
# FFmpeg, for one, names the library that it cannot load, and on the next line blames the driver's age.
SAME_MESSAGE_LINES = 2
# Matches a line after which a program goes on: "UserWarning: ", "INFO ". NCCL reports its errors as "WARN".
SURVIVED = lazy_pattern(r"[Ww]arning: |\b(?:WARNING|INFO|DEBUG)\b")


def with_sighted_failure(reading: Reading, knowledge: Knowledge) -> Reading:
    """A line in a wording that only a write-up knows is a failure too."""
    sighted = _first_sighted(reading, knowledge)
    if sighted is None:
        return reading
    known = [failure for failure in reading.failures if failure.error != sighted.error]
    first = known[0] if known else None
    if (sighted.doubtful and reading.failures) or (first and _has_known_bug(first, reading, knowledge)):
        return reading
    leads = first is None or _comes_before(sighted, first)
    return replace(
        reading,
        failures=(sighted, *known) if leads else (*known, sighted),
        libraries=tuple(dict.fromkeys([*sighted.libraries, *reading.libraries])),
    )


def choose(failure: Failure, reading: Reading, knowledge: Knowledge) -> Choice:
    """A known bug of the failure's kind may show on another line, as NCCL's warning does before its error."""
    others = [] if failure.error == "unknown" else [s for s in reading.sightings if not s.doubtful]
    return knowledge.matcher.choose([failure, *others], reading.environment, reading.squashed)


def matches_for(
    failure: Failure, choice: Choice, attached: WriteUp | None, reading: Reading, knowledge: Knowledge
) -> list[Match]:
    """A curator's choice for its cluster, then match rules, then likeness to example logs."""
    found = []
    if attached and is_possible(knowledge.contents[attached.slug], reading):
        why = "It belongs to a cluster of reports to which a curator attached this write-up."
        found.append(Match(attached, (why,), (), failure, certain=not failure.doubtful))
    for match in (*choice.matches, *choice.undecided):
        certain = not (found or failure.doubtful or choice.tied or match.missing)
        reasons = (_evidence(failure), *match.fit.why)
        found.append(Match(knowledge.write_ups[match.slug], reasons, (), failure, certain))
    return found or _resembling(failure, reading, knowledge)


def is_possible(content: Content, reading: Reading) -> bool:
    """Unless the log contradicts its versions, GPU or system."""
    limits = content.applies_to.items()
    return all(
        agrees(key, limit, reading.environment, reading.squashed) is not False for key, limit in limits
    )


def is_involved(content: Content, reading: Reading) -> bool:
    """Whether the log shows the library at fault, or nearly every job uses it."""
    return any(
        slug in UNDERNEATH or slug in reading.libraries or squash(slug) in reading.squashed
        for slug in content.libraries[:1]
    )


def needs_clue(content: Content) -> bool:
    """Its message is a common one, so the message alone says little."""
    return bool(content.rules) and all(rule.near or rule.log for rule in content.rules)


def _comes_before(sighted: Failure, known: Failure) -> bool:
    """An error that the reader knows stays first, unless it is in doubt or follows from the other."""
    gap = known.line_number - sighted.line_number
    same_message = gap <= SAME_MESSAGE_LINES and not SURVIVED.search(sighted.line_text)
    follows = gap > 0 and (same_message or known.error in WAITING)
    return known.doubtful or (not sighted.mentioned and (known.mentioned or follows))


def _first_sighted(reading: Reading, knowledge: Knowledge) -> Failure | None:
    explained = {line.number for line in reading.lines if line.error not in ("", "unknown")}
    fitting = []
    for sighting in (s for s in reading.sightings if s.line_number not in explained):
        for match in choose(sighting, reading, knowledge).matches[:1]:
            content = knowledge.contents[match.slug]
            # A rule also fits the lines next to its own, where another write-up's wording may stand.
            nearby = not content.is_named_in(sighting.line_text)
            fitting.append(((sighting.doubtful, nearby), replace(sighting, family=content.family)))
    return min(fitting, key=lambda item: item[0])[1] if fitting else None


def _has_known_bug(failure: Failure, reading: Reading, knowledge: Knowledge) -> bool:
    best: list[RuleMatch] = choose(failure, reading, knowledge).matches[:1]
    return not failure.doubtful and any(knowledge.contents[match.slug].source for match in best)


def _resembling(failure: Failure, reading: Reading, knowledge: Knowledge) -> list[Match]:
    found: list[Match] = []
    for slug, score in knowledge.likeness.nearest(failure.line_text):
        if score < RESEMBLES or len(found) >= MOST_RESEMBLING:
            break
        content = knowledge.contents[slug]
        if not is_possible(content, reading):
            continue
        why = f"No rule matched, but the error resembles one of its example logs (cosine {score:.2f})."
        # Two known bugs may differ in one word, such as a symbol's name.
        certain = not (found or failure.doubtful or content.source) and score >= SAME_WORDING
        likely, elsewhere = score >= LIKELY, _happens_elsewhere(content, score, reading)
        if likely and elsewhere and not found and content.parent in knowledge.contents:
            found.append(Match(knowledge.write_ups[content.parent], (why,), (), failure))
        faint = elsewhere or not likely
        found.append(Match(knowledge.write_ups[slug], (why,), (), failure, certain, faint))
    return found


def _happens_elsewhere(content: Content, score: float, reading: Reading) -> bool:
    """The words are this known bug's and the circumstances are not, so only its kind is likely."""
    if not content.source:
        return False
    return needs_clue(content) or (score < SAME_WORDING and not is_involved(content, reading))


def _evidence(failure: Failure) -> str:
    said = f"Line {failure.line_number} says “{shorten(failure.message, 110, placeholder='…')}”"
    if failure.doubtful:
        return f"{said}, but that may be a harmless warning, a quotation, or not from an NVIDIA GPU."
    if failure.fallout:
        return f"{said}, which explains the log's other errors."
    return f"{said}."
