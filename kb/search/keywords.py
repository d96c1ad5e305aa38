"""Find reports by the words of their titles, error lines and remedies.

Other forms of a word count, and typos are forgiven.
"""

import json
from collections import Counter

import snowballstemmer
from django.db import connection
from django.db.models import Q
from django.db.models.expressions import RawSQL
from rapidfuzz import process
from rapidfuzz.distance import OSA

from cudakb.reading.code_search import codes_numbered
from kb.models import ReportWords
from kb.models.counts import has_any
from kb.search.counts.selection import Selection
from kb.search.report_words import words_in
from kb.search.vocabulary import vocabulary

MOST_WORDS = 10
SHORTEST_CORRECTED = 4
# From this length on, a typo may be two letters away.
LONG_WORD = 8
# A word is taken for a typo if one a letter or two away is this many times as common.
COMMONER = 30
LONGEST_ENDING = 4
# Reads a JSON list. There may be more ids than a query may have parameters.
# PostgreSQL goes through an array a little faster than through JSON.
EACH_ID = {
    "sqlite": "SELECT value FROM json_each(%s)",
    "postgresql": "SELECT unnest(translate(%s, '[]', '{}')::bigint[])",
}


def reports_with_words(reports: Selection, query: str) -> tuple[Selection, dict[str, str]]:
    """Those that have every word, and the words that were also read as another.

    An error's number, as in "Xid 79", finds the reports of that error in any wording.
    """
    if errors := [code.key for code in codes_numbered(query)]:
        return reports.where("error", *errors), {}
    wanted = words_in(query)[:MOST_WORDS]
    if not wanted:
        return reports.narrowed("no words", Q(pk__in=[])), {}
    # Only these reports' words are offered, so a correction never gives away a private word.
    known = vocabulary(reports)
    condition, corrections = Q(), {}
    for word in wanted:
        if not word.isascii():
            # Chinese and Japanese put no spaces between words.
            condition &= Q(words__contains=word)
            continue
        forms = _forms(word, known)
        if better := _correction(word, forms, known):
            corrections[word] = better
            forms += _forms(better, known)
        condition &= has_any("words", forms)
    # A page counts the result in several ways, and each would go through all reports' words again.
    name, found = f"words {wanted}", ReportWords.objects.filter(condition).values_list("report", flat=True)
    ids = reports.cached(name, lambda: json.dumps(list(found)))
    return reports.narrowed(name, Q(report__in=RawSQL(EACH_ID[connection.vendor], [ids]))), corrections


def _forms(word: str, known: Counter[str]) -> list[str]:
    """The known words with its Snowball stem: "crash" and "crashes" for "crashing"."""
    stem = snowballstemmer.stemmer("english").stemWord
    wanted = stem(word)
    # The forms may differ in a stem's last letter, as "memory" and "memories" do.
    start = wanted[:-1]
    return sorted(other for other in known if other.startswith(start) and stem(other) == wanted)


def _correction(word: str, forms: list[str], known: Counter[str]) -> str:
    if len(word) < SHORTEST_CORRECTED or word.isdigit():
        return ""
    # A typo may have another word's stem: that of "initalized" is "init".
    least = COMMONER * sum(known[form] for form in forms if len(word) - len(form) <= LONGEST_ENDING)
    commoner = [other for other, count in known.items() if count > least and other not in forms]
    distance = 1 if len(word) < LONG_WORD else 2
    near = process.extract(word, commoner, scorer=OSA.distance, score_cutoff=distance, limit=None)
    return min((other for other, _, _ in near), key=lambda other: (-known[other], other), default="")
