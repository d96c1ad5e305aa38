"""An ingest against a plain TF-IDF fit: python -m benchmarks.ingest_speed CORPUS [--times 10]"""

import argparse
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.copies import copies
from benchmarks.scratch import start_django
from benchmarks.speed import measure_ingest, read_threads, say, text_of, timed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--times", type=int, default=10, help="the size, as a multiple of the corpus")
    options = parser.parse_args()
    threads = read_threads(options.corpus)
    texts = list(map(text_of, copies(threads, 0, options.times - 1)))
    start_django()
    # A shared machine's speed drifts, so the fit is timed on both sides of the ingest.
    before = timed(TfidfVectorizer().fit, texts)
    seconds = measure_ingest(threads, 0, options.times)
    after = timed(TfidfVectorizer().fit, texts)
    say("plain TfidfVectorizer fit, before and after", f"{before:.1f} s, {after:.1f} s")
    say("ingest against their mean", f"{seconds / ((before + after) / 2):.2f} times")


if __name__ == "__main__":
    main()
