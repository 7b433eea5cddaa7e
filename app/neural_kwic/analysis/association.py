"""How strongly a word belongs to one group of lines."""

import numpy as np
from numpy.typing import NDArray

Counts = NDArray[np.integer]


def lines_holding(tokens: NDArray[np.integer], words: int) -> Counts:
    """For each word, the number of rows that hold it, however often."""
    ordered = np.sort(tokens, axis=1)
    first = np.ones(ordered.shape, bool)
    first[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
    return np.bincount(ordered[first], minlength=words)


def log_likelihood(
    inside: Counts, lines: Counts | int, overall: Counts, all_lines: int
) -> NDArray[np.float64]:
    """Dunning's G² of a group against the other lines; negative for words rarer in the group."""

    def entropy(*cells: Counts | int) -> NDArray[np.float64]:
        return np.asarray(sum(cell * np.log(np.maximum(cell, 1)) for cell in cells))

    outside, others = overall - inside, all_lines - lines
    g2 = 2 * (
        entropy(inside, lines - inside, outside, others - outside, all_lines)
        - entropy(lines, others, overall, all_lines - overall)
    )
    signed: NDArray[np.float64] = np.maximum(g2, 0) * np.sign(inside * all_lines - overall * lines)
    return signed


def log_dice(inside: Counts, lines: Counts, overall: Counts) -> NDArray[np.float64]:
    """Rychlý's logDice of word and group: 14 if each occurs only with the other."""
    return 14 + np.log2(2 * inside / (lines + overall))
