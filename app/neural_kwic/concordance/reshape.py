"""The same lines with a longer key."""

import numpy as np
import polars as pl

from neural_kwic.text.windows import KEY_WIDTH, Windows


def extend_windows(windows: Windows, tokens: int) -> Windows:
    """Move the first tokens of the right context into the key."""
    if not tokens:
        return windows
    joined = np.hstack([windows.key, windows.right[:, :tokens]])
    padding_last = np.argsort(joined == 0, axis=1, kind="stable")[:, :KEY_WIDTH]
    return Windows(
        windows.vocabulary,
        windows.left,
        np.take_along_axis(joined, padding_last, axis=1),
        np.pad(windows.right[:, tokens:], ((0, 0), (0, tokens))),
    )


def extend_lines(lines: pl.DataFrame, windows: Windows, tokens: int) -> pl.DataFrame:
    """Move the same tokens as `extend_windows`, given the windows from before the move."""
    right = pl.col("right")
    lengths = windows.vocabulary.str.len_chars()
    for position in range(1, tokens + 1):
        token = pl.lit(windows.vocabulary.gather(windows.at(position)))
        # Boundaries, or spaces that the tagger skipped, may stand before the token.
        before = right.str.split_exact(token, 1).struct.field("field_0").str.len_chars()
        end = before + pl.lit(lengths.gather(windows.at(position)))
        end = pl.when(token == "").then(0).otherwise(end)
        lines = lines.with_columns(
            key=pl.col("key") + right.str.slice(0, end), right=right.str.slice(end)
        )
    return lines
