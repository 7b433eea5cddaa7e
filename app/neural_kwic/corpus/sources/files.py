"""Every file under some paths, inside folders and archives too. Nothing is unpacked to disk."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from neural_kwic.concordance.archives import DAMAGE, is_litter, tidy_name
from neural_kwic.corpus.sources import unpacking
from neural_kwic.corpus.sources.unpacking import LARGEST_WHOLE, check_whole, unreadable
from neural_kwic.errors import NotFoundError, UserError
from neural_kwic.text.decoding import decode

_BLOCK = 4 * 2**20


@dataclass(frozen=True)
class File:
    """Read it before asking for the next file."""

    name: str
    stream: IO[bytes]

    def whole(self) -> bytes:
        with _reading():
            return unpacking.whole(self.stream)

    def blocks(self) -> Iterator[str]:
        """The text in whole lines, a few megabytes at a time."""
        with _reading():
            block = self.stream.read(_BLOCK)
            if b"\0" in block:
                # In UTF-16 the byte of a line break is also half of many characters.
                block += self.whole()
            while block:
                rest = self.stream.readline(LARGEST_WHOLE + 1)
                check_whole(len(rest))
                block, following = block + rest, self.stream.read(_BLOCK)
                if len(following) < _BLOCK:
                    # A few bytes alone would not show their encoding.
                    block, following = block + following, b""
                yield decode(block).replace("\r\n", "\n").replace("\r", "\n")
                block = following


def joined(blocks: Iterable[str]) -> bytes:
    """Blocks that turned out to be of something that is read whole, in UTF-8."""
    data = bytearray()
    for block in blocks:
        data += block.encode()
        check_whole(len(data))
    return bytes(data)


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        raise unreadable() from error


@dataclass(frozen=True)
class Skipped:
    name: str
    reason: UserError


class Files:
    def __init__(self, names: Mapping[Path, str]) -> None:
        self._names = {path: tidy_name(name) for path, name in names.items() if not is_litter(name)}
        self._sizes = {path: path.stat().st_size for path in self._names}
        self._size = sum(self._sizes.values())
        self._unpacker = unpacking.Unpacker()

    def share_read(self) -> float:
        return self._unpacker.bytes_read / max(1, self._size)

    def __iter__(self) -> Iterator[File | Skipped]:
        for path, outer in self._names.items():
            try:
                with path.open("rb", buffering=0) as raw:
                    for name, found in self._unpacker.files(outer, raw, self._sizes[path]):
                        yield (
                            Skipped(name, found)
                            if isinstance(found, UserError)
                            else File(name, found)
                        )
            except OSError:
                yield Skipped(outer, unreadable())


def list_files(paths: Sequence[Path]) -> dict[Path, str]:
    """Each file's name in the corpus, by its real path, so that none is counted twice."""
    return {found: name for path in paths for found, name in _under(path)}


def _under(path: Path) -> Iterator[tuple[Path, str]]:
    if path.is_file():
        yield path.resolve(), path.name
    elif path.is_dir():
        for found in sorted(path.rglob("*")):
            if found.is_file():
                folder = path.resolve().name.lstrip(".")
                yield found.resolve(), (folder / found.relative_to(path)).as_posix()
    else:
        raise NotFoundError(
            f"There is no file or folder {path}.", f"{path} というファイルやフォルダはありません。"
        )
