"""The files that a command is to write."""

from pathlib import Path

from neural_kwic.errors import UserError


def check_outputs(sources: list[Path], outputs: list[Path]) -> None:
    """Before the work, not after it."""
    for at, output in enumerate(outputs):
        if not output.parent.is_dir() or output.is_dir():
            raise UserError(
                f"Cannot write {output}: name a file in a folder that exists.",
                f"{output} に書き込めません。存在するフォルダの中のファイル名を指定してください。",
            )
        if output.resolve() in [other.resolve() for other in (*sources, *outputs[:at])]:
            raise UserError(
                f"{output} is named twice, and would be overwritten. Choose another name.",
                f"{output} が 2 回指定されており、上書きされてしまいます。別の名前にしてください。",
            )
