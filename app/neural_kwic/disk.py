"""Making what was written outlast a power cut, and telling when the disk is full."""

import errno
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from neural_kwic.errors import DiskFullError

_CODES = "39|112" if os.name == "nt" else f"{errno.ENOSPC}|{errno.EDQUOT}"
# Polars and safetensors give the system's code only in words, and NumPy gives none at all.
_SAYS_FULL = re.compile(rf"\(os error ({_CODES})\)|^\d+ requested and \d+ written$")


def disk_full() -> DiskFullError:
    return DiskFullError(
        "The disk is full. Free some space and try again.",
        "ディスクの空きがありません。空きを作ってからやり直してください。",
    )


def is_disk_full(error: BaseException | None) -> bool:
    """Also where a library has wrapped the error in one of its own."""
    if error is None:
        return False
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return True
    if isinstance(error, DiskFullError) or _SAYS_FULL.search(str(error)):
        return True
    return is_disk_full(error.__cause__ or error.__context__)


@contextmanager
def telling_of_full_disk() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if is_disk_full(error):
            raise disk_full() from error
        raise


def sync_names(folder: Path) -> None:
    """A file that was made, renamed or removed is not so for good until its folder is synced."""
    # Windows cannot open a folder and some network drives cannot sync one. Neither needs it.
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def sync_tree(path: Path) -> None:
    """Call it before a folder is renamed into place or named in the database."""
    if path.is_dir():
        for child in path.iterdir():
            sync_tree(child)
        sync_names(path)
    # Windows syncs only what is open for writing. A read-only file is a link to a stored one.
    elif os.access(path, os.W_OK):
        with path.open("r+b") as file:
            os.fsync(file.fileno())
