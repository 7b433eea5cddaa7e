"""Lines from whole sentences, in which the key is marked or the user has named it."""

import re
from collections.abc import Iterator, Sequence
from heapq import nsmallest
from itertools import islice

import polars as pl

from neural_kwic.concordance import limits
from neural_kwic.errors import UserError

_MARKS = [
    re.compile(pattern)
    for pattern in (
        r"<coll>((?:[^<]|</coll>\s*<coll>)+)</coll>",
        r"<<<([^<>]+)>>>",
        r"【([^【】]+)】",
        r"\[(?!\d+\])([^\[\]]+)\]",
        r"［([^［］]+)］",
        r"〔([^〔〕]+)〕",
        r"\*\*([^*]+)\*\*",
    )
]
# As long as Chunagon's longest. Uncut, a paragraph would be copied once for every key in it.
_CONTEXT_CHARACTERS = 1_000
_LONGEST_KEY_TEXT = 500
_SCHEMA = {"index": pl.UInt32, "left": pl.String, "key": pl.String, "right": pl.String}

_Key = tuple[int, str, int, int]
"""The index of its text, that text, and where in it the key starts and ends."""


def usual_mark(texts: Sequence[str]) -> re.Pattern[str] | None:
    """The brackets that stand round the key in at least half of the texts."""
    counts = [sum(1 for text in texts if mark.search(text)) for mark in _MARKS]
    best = max(counts)
    return _MARKS[counts.index(best)] if best and 2 * best >= len(texts) else None


def cut_at_marks(texts: pl.Series, mark: re.Pattern[str]) -> pl.DataFrame:
    """A line for every marked key, with the `index` of its text."""

    def keys() -> Iterator[_Key]:
        for index, text in enumerate(texts):
            pieces = mark.split(text)
            whole, start = "".join(pieces), 0
            for before, key in zip(pieces[::2], pieces[1::2], strict=False):
                start += len(before)
                yield index, whole, start, start + len(key)
                start += len(key)

    return _lines(keys())


def cut_at_word(texts: pl.Series, key_text: str, every: bool) -> pl.DataFrame:
    """A line for every occurrence, or else for the middle one, where a concordancer puts its hit."""
    if len(key_text) > _LONGEST_KEY_TEXT:
        raise UserError(
            f"Name the key word in up to {_LONGEST_KEY_TEXT} characters.",
            f"キーとなる語は {_LONGEST_KEY_TEXT} 文字以内で指定してください。",
        )
    spellings = sorted(filter(None, re.sub(r"\s", "", key_text).split("|")), key=len, reverse=True)
    word = re.compile("|".join(" ?".join(map(re.escape, s)) for s in spellings) or "(?!)")

    def keys() -> Iterator[_Key]:
        for index, text in enumerate(texts):
            found = ((index, text, *match.span()) for match in word.finditer(text))
            yield from found if every else nsmallest(1, found, _distance_from_middle)

    return _lines(keys())


def _distance_from_middle(key: _Key) -> int:
    _, text, start, end = key
    return abs(start + end - len(text))


def _lines(found: Iterator[_Key]) -> pl.DataFrame:
    keys = list(islice(found, limits.MAX_LINES + 1))
    limits.check_lines(len(keys))
    around = _CONTEXT_CHARACTERS
    characters = sum(
        min(len(text), end + around) - max(0, start - around) for _, text, start, end in keys
    )
    # As large as a UTF-16 file of the same lines.
    limits.check_bytes(2 * characters)
    lines = (
        (index, text[max(0, start - around) : start], text[start:end], text[end : end + around])
        for index, text, start, end in keys
    )
    return pl.DataFrame(lines, _SCHEMA, orient="row")
