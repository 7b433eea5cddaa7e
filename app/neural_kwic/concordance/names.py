"""Column names: comparing them as people retype them, and keeping them apart."""

import re
import unicodedata
from collections.abc import Iterable

_JOINERS = re.compile(r"[\s_.\-\ufeff]")
# Every cell of the top rows may be a name, and some are whole texts.
_LONGEST = 500


def folded(name: str) -> str:
    """The name without differences of case, width, spacing and joining punctuation."""
    return _JOINERS.sub("", unicodedata.normalize("NFKC", name[:_LONGEST])).casefold()


def find_column(columns: Iterable[str], *wanted: str) -> str | None:
    """The column that has the first of the wanted names to occur."""
    present = {folded(column): column for column in reversed(list(columns))}
    return next((present[name] for name in map(folded, wanted) if name in present), None)


def distinct(names: Iterable[str]) -> list[str]:
    """The names, with `_2`, `_3` after those that repeat an earlier one."""
    names = list(names)
    taken = set(names)
    repeats: dict[str, int] = {}
    result = []
    for name in names:
        new = name
        while name in repeats and new in taken:
            repeats[name] += 1
            new = f"{name}_{repeats[name]}"
        repeats.setdefault(name, 1)
        taken.add(new)
        # Polars would take `*` and `^…$` for patterns wherever the column is named.
        result.append(f"{new} " if re.fullmatch(r"\*|\^.*\$", new, re.DOTALL) else new)
    return result
