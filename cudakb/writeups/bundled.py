"""The write-ups that come with the package."""

import json
import os
from collections.abc import Iterable, Mapping
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from cudakb.cache import Cache
from cudakb.lazy import LazyMapping
from cudakb.writeups.content import Content, InvalidWriteUp

HERE = Path(__file__).resolve().parent
# A wheel carries them inside the package; a checkout has them at its root.
FOLDER = (HERE.parent if (HERE.parent / "knowledge").is_dir() else HERE.parent.parent) / "knowledge"
# Raise this in each release that changes or removes a write-up. A site takes no set older than its own.
EDITION = 5


def bundled_write_ups() -> list[Content]:
    """Parents first."""
    return list(bundled_contents(bundled_cache()).values())


def bundled_cache() -> Cache:
    """For the write-ups and what is derived from them. Parsing them takes longer than a whole diagnosis."""
    files = sorted(f"{folder}/{name}" for folder, _, names in os.walk(FOLDER) for name in names)
    return Cache([*files, *sorted(HERE.glob("*.py")), HERE.parent / "reading" / "squash.py"])


def bundled_contents(cache: Cache) -> Mapping[str, Content]:
    """By slug, parents first. Each stays one string until it is used."""
    texts = cache.get("write-ups", lambda: {c.slug: json.dumps(c.to_dict()) for c in read_folder()})
    return LazyMapping(texts, lambda slug: Content.from_dict(json.loads(texts[slug])))


def read_folder(folder: Path = FOLDER) -> list[Content]:
    from cudakb.writeups.files import parse

    contents = []
    for path in sorted(folder.rglob("*.md")):
        try:
            contents.append(parse(path.stem, path.read_text(encoding="utf-8")))
        except InvalidWriteUp as error:
            raise InvalidWriteUp(f"{path.name}: {error}") from None
    return parents_first(contents)


def parents_first(contents: Iterable[Content]) -> list[Content]:
    by_slug = {content.slug: content for content in contents}
    try:
        order = list(TopologicalSorter({slug: [c.parent] for slug, c in by_slug.items()}).static_order())
    except CycleError as error:
        raise InvalidWriteUp(f"{error.args[1][0]} is its own ancestor.") from None
    return [by_slug[slug] for slug in order if slug in by_slug]
