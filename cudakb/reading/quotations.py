"""Who names an error: the failing program, quoted source code, or a person in a sentence."""

from cudakb.lazy import lazy_pattern
from cudakb.reading.clean import Log

# Matches code before a name or message: "e == ", "raise RuntimeError(f'", "if 'CUDA", "except torch.",
# "assert x.is_cuda, 'x " or an indented comment. Not the bare "warnings.warn(" that ends Python's warnings.
CODE_BEFORE = lazy_pattern(
    r"(?:(?:(?<!=)[=!]=|\bcase|\breturn|\bexcept\s?\(?|\bcatch\s?\((?:const)?)\s{0,3}[\w.:]{0,40}"
    r"|(?<!=)[=!]=\s?f?[\"'][\w :]{0,30}"
    r"|\braise\s[\w.]{1,50}\((?:[^()\"']{0,70}[\"'][^()]{0,90}|[\w.]{0,30})"
    r"|\b(?:warn|warning|print|logger\.\w{4,9})\((?:[\s\d>-]{4,30})?f?[\"'][^()]{0,90}"
    r"|\b(?:assertRaises\w{0,6}|TORCH_CHECK|CUDA_KERNEL_ASSERT)\([^()]{0,90}"
    r"|\bassert\s[^\"']{1,70},\s{1,12}f?[\"'][^\"']{0,50}|[ ]{4}#[ ][\w ]{0,40}"
    r"|\b(?:if|elif|or|and)\s{1,3}f?[\"'][\w :]{0,30}|\bgrep(?:\s-\w{1,4})?\s[\"']?)$"
)
# Matches wherever CODE_BEFORE could start, and is many times quicker to search for.
CODE_START = lazy_pattern(
    r"=(?==)|!(?==)|    #|case|return|except|catch|raise|warn|print|logger|assert|TORCH_C|CUDA_K|grep"
    r"|if(?=\s)|elif|or(?=\s)|and(?=\s)"
)
# Matches code after one: " == e", " || ", "' in str(e)".
CODE_AFTER = lazy_pattern(
    r"[ ]{0,2}(?:[=!]=[ ]|\|\|[ ])|[^\r\n\"']{0,30}[\"']\s(?:not\s)?in\s(?:str|repr|e\b|msg|err)"
)
# Match what stands before an exception's name, and the name, in "raise torch.OutOfMemoryError(".
RAISE, CALL = lazy_pattern(r"\braise [\w.]{0,40}$"), lazy_pattern(r"[\w.]{1,60}\(")
# Matches a report's start inside what looked like code: "raise Foo(msg) RuntimeError: ".
REPORT = lazy_pattern(r"(?:Error|Exception):\s[^\"']*$")
# Matches words that a person writes and a log does not.
PROSE = lazy_pattern(
    r"\b(?:I|[Mm]y|[Ww]e|me|i|I'm|I've|get|gets|getting|got|gives?|says?|shows?"
    r"|throws?|causes?|seems?|about|problem|issue|because|always|sometimes|happens?|occurs?|results|leads?"
    r"|avoid|into|an?(?= [`'\"]))\b(?![-_./=(])"
)
# Matches the start of a program's own report: "RuntimeError: ", "Check failed: ", "a.cc:12] ".
LOGGED = lazy_pattern(
    r"(?:[a-z]Error|Exception|ERROR|what\(\)|[Ff]ailed|Status|fatal error|FAIL)\s?:|\.\w{1,3}:\d{1,5}[\]:]"
)
# Matches the end of a person's words before an error that they copied: "we also get the error ",
# "It causes ", "Examples include `".
RETOLD = lazy_pattern(
    r"(?:\b(?:I|[Ww]e|[Mm]y|[Ii]t (?:causes|gives|throws|says))(?:'m|'ve)? [a-z]{2,20}[ .].{0,100}"
    r"|\w [a-z]{2,20}:? `[\w.: ]{0,40})$"
)
# Matches the rest of a sentence, and then a person's own: " with error 35.  I rebuilt it".
GOES_ON = lazy_pattern(r"[^\r\n:\]]{0,80}[.,] {1,4}I(?:'m|'ve)? [a-z]{2,20} ")


def is_quoted(log: Log, start: int, end: int) -> bool:
    # A failed check prints its condition and then the values: "err == cudaSuccess (2 vs. 0)".
    if log.squashed.startswith("vs0", end):
        return False
    before = _before(log, start, 70)
    if CALL.match(log.text, log.offset(start)) and RAISE.search(before):
        return True
    tries = (CODE_BEFORE.match(before, sign.start()) for sign in CODE_START.finditer(before))
    code = next(filter(None, tries), None)
    if code and not REPORT.search(code[0]):
        return True
    return bool(CODE_AFTER.match(log.text, log.offset(end - 1) + 1))


def is_mention(log: Log, start: int, end: int) -> bool:
    line_start, line_end = log.line_span(log.offset(start))
    first, last = log.offset(start), log.offset(end - 1) + 1
    before = log.text[max(line_start, first - 100) : first]
    after = log.text[last : min(line_end, last + 15)] if end - start < 30 else ""
    return bool(PROSE.search(before) or PROSE.search(after)) and not LOGGED.search(
        before + log.text[first:last]
    )


def is_retold(log: Log, start: int) -> bool:
    """Whether it stands in a person's sentence, even if in a program's words."""
    first = log.offset(start)
    before = log.text[max(log.line_span(first)[0], first - 120) : first]
    if "]" in before or "Assertion" in before:
        return False
    return bool(RETOLD.search(before) or GOES_ON.match(log.text, first))


def _before(log: Log, place: int, count: int) -> str:
    offset = log.offset(place)
    rank = log.rank(offset)
    # Other ranks' lines may stand in between.
    start = max(log.offset(place - count * (1 if rank is None else 8)), offset - 2000)
    return log.plain(start, offset, rank).replace("\n", " ")[-130:]
