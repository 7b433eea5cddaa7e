"""The files inside archives, and a check that they do not swell past all reason."""

import bz2
import gzip
import io
import lzma
import tarfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import PurePosixPath
from typing import IO, Any, cast

from neural_kwic.concordance import archives
from neural_kwic.errors import TooLargeError, UserError

LARGEST_WHOLE = 256 * 2**20
"""Bytes of a table, or of anything else that cannot be read a block at a time."""
MOST_FILES = 500_000
"""In one archive."""

# Text packs to a fifth of its size, and a table of tokens to a twentieth.
_GREATEST_PACKING = 100
_FREE_BYTES = 4 * 2**20
# Small, since a zip reads as many packed bytes as it is asked for unpacked ones.
_STEP = 2**14
_DEEPEST = 3
_LONGEST_TAR_HEADER = 32 * 2**10
_EXTENDED_HEADERS = (b"L", b"K", b"x", b"X", b"g")
_TARS = (".tar", ".tgz", ".tar.gz", ".tar.xz", ".tar.bz2")
_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".xz": lzma.open,
    ".gz": gzip.open,
    ".bz2": bz2.open,
}
_SIGNATURES = {b"\xfd7zXZ": ".xz", b"\x1f\x8b": ".gz", b"BZh": ".bz2"}

_Found = Iterator[tuple[str, IO[bytes] | UserError]]


class Unpacker:
    """Each byte read from the disk earns so many unpacked ones, however archives are nested."""

    def __init__(self) -> None:
        self.bytes_read = 0
        self._credit = _FREE_BYTES
        self._name, self._unread = "", 0

    def files(self, name: str, raw: IO[bytes], size: int) -> _Found:
        """Each file's name and content, or why it has none. Read it before asking for the next."""
        self._name, self._unread, self._credit = name, size, min(self._credit, _FREE_BYTES)
        for found in self._unpack(name, io.BufferedReader(_Counted(raw, self._earn)), _DEEPEST):
            # Other faults cost one file. This one ends the reading, even if the caller caught it.
            self._spend(0)
            yield found
            self._spend(0)
        self.bytes_read += self._unread

    def _earn(self, count: int) -> None:
        # Parts of a zip are read twice.
        count = min(count, self._unread)
        self._unread -= count
        self.bytes_read += count
        self._credit += count * _GREATEST_PACKING

    def _spend(self, count: int) -> None:
        self._credit -= count
        if self._credit < 0:
            raise TooLargeError(
                f"{self._name} unpacks to more than {_GREATEST_PACKING} times its size, which real "
                "text does not. If it is what you meant, unpack it first.",
                f"{self._name} は展開すると {_GREATEST_PACKING} 倍を超え、通常のテキストとは考えられません。"
                "間違いがなければ、先に展開してください。",
            )

    def _unpacked(self, stream: IO[bytes]) -> IO[bytes]:
        return io.BufferedReader(_Forward(stream, self._spend))

    def _unpack(self, name: str, stream: IO[bytes], depth: int) -> _Found:
        suffix = PurePosixPath(name).suffix.lower()
        try:
            if depth and name.lower().endswith(_TARS):
                yield from self._members(self._tar(stream), depth, is_packed=False)
            elif depth and suffix == ".zip":
                seekable = stream if depth == _DEEPEST else io.BytesIO(whole(stream))
                with archives.open_zip(seekable, MOST_FILES) as archive:
                    members = sorted(archives.zip_members(archive), key=lambda each: each.name)
                    yield from self._members(members, depth, is_packed=True)
            elif depth and suffix in _DECOMPRESSORS:
                inner = self._unpacked(_DECOMPRESSORS[suffix](stream))
                yield from self._unpack(name[: -len(suffix)], inner, depth - 1)
            else:
                yield name, stream
        except archives.DAMAGE:
            yield name, unreadable()
        except UserError as error:
            yield name, error

    def _members(self, members: Iterable[archives.Member], depth: int, is_packed: bool) -> _Found:
        for member in members:
            if not archives.is_litter(member.name):
                try:
                    with member.open() as stream:
                        content = self._unpacked(stream) if is_packed else stream
                        yield from self._unpack(member.name, content, depth - 1)
                except archives.DAMAGE:
                    yield member.name, unreadable()
                except UserError as error:
                    yield member.name, error

    def _tar(self, stream: IO[bytes]) -> Iterator[archives.Member]:
        # Left to tarfile, what it skips would be unpacked without being counted.
        start = cast(io.BufferedReader, stream).peek(8)
        for signature, suffix in _SIGNATURES.items():
            if start.startswith(signature):
                stream = self._unpacked(_DECOMPRESSORS[suffix](stream))
        with tarfile.open(fileobj=stream, mode="r:", tarinfo=_ShortHeader) as archive:
            for count, entry in enumerate(archive, 1):
                archives.check_files(count, MOST_FILES)
                # A sparse file is as large as it says it is, and text has no holes.
                if entry.size < 0 or entry.issparse():
                    raise tarfile.HeaderError
                if (is_link := entry.issym() or entry.islnk()) or entry.isfile():
                    unpack = partial(archive.extractfile, entry)
                    yield archives.Member(archives.tidy_name(entry.name), is_link, unpack)


def whole(stream: IO[bytes]) -> bytes:
    data = bytearray()
    while block := stream.read(2**20):
        data += block
        check_whole(len(data))
    return bytes(data)


def unreadable() -> UserError:
    return UserError(
        "The file is damaged, locked with a password or may not be opened.",
        "ファイルが壊れているか、パスワードやアクセス権のために開けません。",
    )


def check_whole(size: int) -> None:
    if size > LARGEST_WHOLE:
        raise TooLargeError(
            f"More than {LARGEST_WHOLE >> 20} MB would have to be read at once. "
            "Split the file, or save it as UTF-8 text with line breaks.",
            f"一度に読み込める {LARGEST_WHOLE >> 20} MB を超えています。"
            "ファイルを分けるか、改行のある UTF-8 のテキストで保存してください。",
        )


class _ShortHeader(tarfile.TarInfo):
    """tarfile believes an extended header's size, and is slow over a long one."""

    def _proc_member(self, archive: tarfile.TarFile) -> Any:
        if self.type in _EXTENDED_HEADERS and not 0 <= self.size <= _LONGEST_TAR_HEADER:
            raise tarfile.ReadError
        return super()._proc_member(archive)  # type: ignore[misc]


class _Counted(io.RawIOBase):
    def __init__(self, stream: IO[bytes], count: Callable[[int], None]) -> None:
        self._stream, self._count = stream, count

    def readable(self) -> bool:
        return True

    seekable = readable

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(min(len(buffer), _STEP))
        self._count(len(data))
        buffer[: len(data)] = data
        return len(data)

    def tell(self) -> int:
        return self._stream.tell()

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._stream.seek(offset, whence)


class _Forward(_Counted):
    """What is skipped has to be unpacked too, and so is counted."""

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if whence != io.SEEK_SET or offset < self.tell():
            raise io.UnsupportedOperation
        while self.read(min(offset - self.tell(), _STEP)):
            pass
        return self.tell()
