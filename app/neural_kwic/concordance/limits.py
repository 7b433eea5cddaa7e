"""How large a concordance may be. Past these, reading stops at once."""

from neural_kwic.errors import TooLargeError

MAX_BYTES = 1024 * 2**20
MAX_LINES = 1_000_000
MAX_CELLS = 100 * MAX_LINES
MAX_COLUMNS = 16_384
"""As many as Excel has."""
MAX_FILES = 2_000
"""The files of a zip, and the sheets of its workbooks."""


def check_bytes(count: int) -> None:
    if count > MAX_BYTES:
        size, limit = f"{count / 2**20:,.0f} MB", f"{MAX_BYTES / 2**20:,.0f} MB"
        raise TooLargeError(
            f"The file comes to {size} unpacked, and the limit is {limit}. "
            "Download fewer lines or shorter contexts.",
            f"ファイルは展開すると {size} あり、上限の {limit} を超えています。"
            "件数を減らすか、文脈を短くしてください。",
        )


def check_lines(count: int) -> None:
    if count > MAX_LINES:
        raise TooLargeError(
            f"There are more than {MAX_LINES:,} lines, which is the limit. Use a sample of them.",
            f"行数が上限の {MAX_LINES:,} 行を超えています。一部を抽出してください。",
        )


def check_cells(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS or columns > MAX_COLUMNS:
        raise TooLargeError(
            f"The table has {rows:,} rows of {columns:,} columns, and the limits are {MAX_CELLS:,} "
            f"cells and {MAX_COLUMNS:,} columns. Delete the rows and columns that you do not need.",
            f"表が {rows:,} 行 × {columns:,} 列あり、上限（{MAX_CELLS:,} セル、{MAX_COLUMNS:,} 列）を超えています。"
            "不要な行や列を削除してください。",
        )
