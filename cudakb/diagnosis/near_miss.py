"""A short paste that shows no GPU failure, but is nearly a write-up's error.

It was typed from memory, or cut off from the lines that a rule needs.
"""

import re

from cudakb.diagnosis.knowledge import Knowledge
from cudakb.diagnosis.look_alike import BESIDE_KIND, look_alike
from cudakb.diagnosis.matching import is_possible, needs_clue
from cudakb.diagnosis.types import Match
from cudakb.reading.terse import TROUBLE
from cudakb.reading.types import Crash, Reading
from cudakb.writeups.content import Content

# A longer text would show the GPU if it were involved.
LONGEST_TEXT = 500
LEAST_LIKENESS = 0.6
# Fewer words, such as "list index out of range", are any program's error where a rule needs a clue for them.
TELLING_WORDS = 8
# Matches the code in "error C2872" and "FAILED: [code=137]", which tells as much as many words.
ERROR_NUMBER = re.compile(r"\d{3}")
NATIVE_CRASHES = (
    "compiler error", "linker error", "loader error", "error", "SIGFPE", "SIGILL", "SIGBUS", "SystemError",
)  # fmt: skip
# Matches "libc.so.6" and "c10.dll".
NATIVE_LIBRARY = re.compile(r"\.(?:so|dll)\b")
# Matches "libssl" in "libssl.so.1.1: cannot open shared object file".
MISSING_LIBRARY = re.compile(r"\b(lib[\w+-]{1,60})\.so[\d.]{0,20}: cannot open")


def near_miss(reading: Reading, keyword_hits: tuple[Match, ...], knowledge: Knowledge) -> Match | None:
    crash = reading.crash
    if len(reading.text) > LONGEST_TEXT or (crash and not _is_native(crash)):
        return None
    match = _nearest(reading, keyword_hits, knowledge)
    return match if match and _may_be(knowledge.contents[match.write_up.slug], reading) else None


def _may_be(content: Content, reading: Reading) -> bool:
    """The loader has one sentence for every missing library, so only the name tells them apart."""
    missing = MISSING_LIBRARY.search(reading.text)
    is_named = not missing or any(missing[1] in example for example in content.examples)
    return is_named and is_possible(content, reading)


def _nearest(reading: Reading, keyword_hits: tuple[Match, ...], knowledge: Knowledge) -> Match | None:
    crash = reading.crash
    likeness = dict(knowledge.likeness.nearest(crash.message if crash else reading.text))
    slug = keyword_hits[0].write_up.slug if keyword_hits else next(iter(likeness), "")
    if likeness.get(slug, 0) < LEAST_LIKENESS:
        return look_alike(reading, knowledge, BESIDE_KIND) if crash or TROUBLE.search(reading.text) else None
    is_telling = crash or len(reading.text.split()) >= TELLING_WORDS or ERROR_NUMBER.search(reading.text)
    if needs_clue(knowledge.contents[slug]) and not is_telling:
        return None
    return Match(knowledge.write_ups[slug], (), ())


def _is_native(crash: Crash) -> bool:
    """Not a mistake in Python code."""
    return crash.type in NATIVE_CRASHES or bool(NATIVE_LIBRARY.search(crash.message))
