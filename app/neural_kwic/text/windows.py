"""The tokens nearest to each line's key, as integers."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from neural_kwic.text.boundaries import find_words
from neural_kwic.work import Map, in_process

BOUNDARY = "\x1f"
"""Stands between the words of a line whose source gave word boundaries."""

WIDTH = 20
KEY_WIDTH = 6
POSITIONS = {f"L{n}": -n for n in range(5, 0, -1)} | {f"R{n}": n for n in range(1, 6)}

# Short units average 1.6 characters, so the first stretch usually holds WIDTH of them.
_CHARACTERS_TAGGED = (44, 4 * WIDTH, 20 * WIDTH)
_CHARACTERS_SPLIT = 4 * WIDTH
_LINES_PER_TASK = 2_500


@dataclass(frozen=True)
class Windows:
    """Ids index `vocabulary`, whose entry 0 is the empty string that pads short contexts."""

    vocabulary: pl.Series
    left: NDArray[np.int32]
    """Lines × WIDTH, outward from the key: column 0 is L1."""
    key: NDArray[np.int32]
    """Lines × KEY_WIDTH, in reading order. A longer key keeps its first tokens."""
    right: NDArray[np.int32]
    """Lines × WIDTH: column 0 is R1."""

    def __len__(self) -> int:
        return len(self.key)

    def take(self, rows: NDArray[np.integer] | slice) -> "Windows":
        return Windows(self.vocabulary, self.left[rows], self.key[rows], self.right[rows])

    def at(self, position: int) -> NDArray[np.int32]:
        """Every line's token at a distance from the key: -1 is L1 and 1 is R1."""
        return self.left[:, -position - 1] if position < 0 else self.right[:, position - 1]

    def in_reading_order(self) -> NDArray[np.int32]:
        """Left, key and right side by side, padding included."""
        return np.hstack([self.left[:, ::-1], self.key, self.right])

    def from_reading_order(self, vocabulary: pl.Series, tokens: NDArray[np.int32]) -> "Windows":
        """Windows as wide as these, from tokens laid out as `in_reading_order` gives them."""
        left, key, right = np.split(tokens, [self.left.shape[1], -self.right.shape[1]], axis=1)
        return Windows(vocabulary, left[:, ::-1].copy(), key.copy(), right.copy())


def plain(text: pl.Expr) -> pl.Expr:
    return text.str.replace_all(BOUNDARY, "", literal=True)


def tokenise(lines: pl.DataFrame, map_tasks: Map = in_process) -> Windows:
    """Windows of `left`, `key` and `right`. Only lines that hold no BOUNDARY go to the tagger."""
    lines = lines.select(pl.col("left", "key", "right").cast(pl.String))
    has_boundaries = pl.any_horizontal(pl.all().str.contains(BOUNDARY, literal=True))
    untagged = lines.select(~has_boundaries).to_series().arg_true()
    if untagged.len():
        near = _near_key(lines[untagged], _CHARACTERS_TAGGED[-1])
        tagged = pl.concat(map_tasks(_mark_boundaries, near.iter_slices(_LINES_PER_TASK)))
        lines = _replace_rows(lines, untagged, tagged)
    return _number_tokens(lines)


def _mark_boundaries(lines: pl.DataFrame) -> pl.DataFrame:
    """Tag a short stretch round the key, and a longer one only where that has too few words."""
    words, rows = lines, pl.int_range(lines.height, eager=True)
    for characters in _CHARACTERS_TAGGED:
        near = _near_key(lines, characters)
        found = find_words(near)
        words = _replace_rows(words, rows, found)
        # A word that the cut went through, and the one beside it, cannot be trusted.
        left, right = (
            (found[side].str.count_matches(" ", literal=True) < WIDTH + 2)
            & (near[side] != lines[side])
            for side in ("left", "right")
        )
        lines, rows = lines.filter(left | right), rows.filter(left | right)
        if lines.is_empty():
            break
    return words.select(pl.all().str.replace_all(" ", BOUNDARY, literal=True))


def _near_key(lines: pl.DataFrame, characters: int) -> pl.DataFrame:
    return lines.with_columns(
        pl.col("left").str.tail(characters), pl.col("right").str.head(characters)
    )


def _replace_rows(lines: pl.DataFrame, rows: pl.Series, new: pl.DataFrame) -> pl.DataFrame:
    return pl.DataFrame([column.clone().scatter(rows, new[column.name]) for column in lines])


def _number_tokens(lines: pl.DataFrame) -> Windows:
    spellings = pl.Categories.random()
    left, key, right = (_words_near_key(column) for column in lines)
    lists = pl.select(
        side.cast(pl.List(pl.Categorical(spellings)))
        for side in (left.list.tail(WIDTH), key.list.head(KEY_WIDTH), right.list.head(WIDTH))
    )
    # A space between two words of Latin letters is text, but part of neither.
    vocabulary, ids = number_words(spellings.to_series().fill_null("").str.strip_chars(" "))
    matrices = []
    for column, width in zip(lists, (WIDTH, KEY_WIDTH, WIDTH), strict=True):
        filled = np.arange(width) < column.list.len().to_numpy()[:, None]
        matrix = np.zeros(filled.shape, np.int32)
        order = np.s_[:, ::-1] if column.name == "left" else np.s_[:, :]
        matrix[order][filled[order]] = ids[column.explode().to_physical().to_numpy()]
        matrices.append(matrix)
    return Windows(vocabulary, *matrices)


def _words_near_key(column: pl.Series) -> pl.Expr:
    """Enough of a column's words for a window, without splitting all of a long context."""
    text = pl.lit(column)
    if (column.str.len_bytes() > 3 * _CHARACTERS_SPLIT).any():
        near = (text.str.tail if column.name == "left" else text.str.head)(_CHARACTERS_SPLIT)
        enough = near.str.count_matches(BOUNDARY, literal=True) > WIDTH
        text = pl.when(enough).then(near).otherwise(text)
    return text.str.strip_chars(BOUNDARY).str.split(BOUNDARY)


def number_words(words: pl.Series) -> tuple[pl.Series, NDArray[np.int32]]:
    """A sorted vocabulary that starts with the empty string, and each word's id in it."""
    vocabulary = pl.concat([pl.Series([""]), words.alias("")]).unique().sort()
    return vocabulary, words.cast(pl.Enum(vocabulary)).to_physical().cast(pl.Int32).to_numpy()
