"""The same lines with shorter contexts, for readers who may not see them whole."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from neural_kwic.concordance.table import Concordance
from neural_kwic.text.windows import Windows

_LONGEST_CELL = 100
_SEAM = 6


def shorten(concordance: Concordance, characters: int) -> Concordance:
    """Cut the contexts, and blank whatever cells could give the rest of them away."""
    whole = concordance.plain_lines()
    left, right = pl.col("left"), pl.col("right")
    # Any longer copy of a context runs across the cut, so it holds these characters.
    seams = whole.select(
        pl.when(left.str.len_chars() > characters).then(
            left.str.tail(characters + 1).str.head(_SEAM)
        ),
        pl.when(right.str.len_chars() > characters).then(
            right.str.head(characters + 1).str.tail(_SEAM)
        ),
    ).select(_unmarked(pl.all()).replace("", None))
    kept = [
        _without_quotations(column, seams, characters)
        for column in concordance.metadata
        if "文脈" not in column.name
    ]
    lines = whole.with_columns(left.str.tail(characters), right.str.head(characters))
    return Concordance(lines, pl.DataFrame(kept))


def _without_quotations(column: pl.Series, seams: pl.DataFrame, characters: int) -> pl.Series:
    if not (column.str.len_chars() > characters).any():
        return column
    cell = pl.lit(column)
    length, text = cell.str.len_chars(), _unmarked(cell)
    quotes = pl.any_horizontal(
        length > _LONGEST_CELL,
        cell.str.contains("。", literal=True),
        *(text.str.contains(pl.lit(seam), literal=True) for seam in seams),
    )
    blanked = pl.when(quotes & (length > characters)).then(pl.lit("")).otherwise(cell)
    return pl.select(blanked.alias(column.name)).to_series()


def _unmarked(text: pl.Expr) -> pl.Expr:
    return text.str.replace_all(r"[\s|#/*<>\[\]【】]", "")


def shorten_windows(windows: Windows, surfaces: Windows, characters: int) -> Windows:
    """Blank the tokens whose surfaces reach past the cut."""
    lengths = surfaces.vocabulary.str.len_chars().to_numpy()

    def cut(ids: NDArray[np.int32], surface_ids: NDArray[np.int32]) -> NDArray[np.int32]:
        return np.where(lengths[surface_ids].cumsum(axis=1) <= characters, ids, 0)

    left, right = cut(windows.left, surfaces.left), cut(windows.right, surfaces.right)
    return Windows(windows.vocabulary, left, windows.key, right)
