"""What is asked of any archive's members. They are only ever read, never written to disk."""

import io
import lzma
import re
import stat
import struct
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath
from typing import IO, Any

from neural_kwic.errors import TooLargeError, UserError

DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, struct.error),
    *(OSError, EOFError, ValueError, IndexError, OverflowError, RuntimeError),
)
"""What the standard library raises for a damaged archive, or a locked one."""

_DIRECTORY_ENTRY = b"PK\x01\x02"
_UTF_8_NAME = 0x800
_LONGEST_NAME = 1_000


@dataclass(frozen=True)
class Member:
    name: str
    is_link: bool
    unpack: Callable[[], Any]

    def open(self) -> IO[bytes]:
        if re.match("/|[A-Za-z]:/", self.name) or ".." in self.name.split("/"):
            raise UserError(
                "Its name leads out of the archive's folder. Pack it again from inside its own folder.",
                "名前が圧縮ファイルのフォルダの外を指しています。そのファイルのあるフォルダの中で圧縮し直してください。",
            )
        if self.is_link:
            raise UserError(
                "It is only a link. Pack the file that it points to.",
                "リンクだけで中身がありません。リンク先のファイルを圧縮してください。",
            )
        stream: IO[bytes] = self.unpack()
        return stream


def open_zip(stream: IO[bytes], most_files: int) -> zipfile.ZipFile:
    directory = _CountedDirectory(stream)  # type: ignore[arg-type]
    directory.most_files = most_files
    archive = zipfile.ZipFile(directory)
    directory.most_files = None
    if sum(entry.compress_size for entry in archive.infolist()) > directory.seek(0, io.SEEK_END):
        raise zipfile.BadZipFile("Its members overlap.")
    return archive


class _CountedDirectory(io.BufferedReader):
    """zipfile reads the directory in one piece, and then makes an object of every entry."""

    most_files: int | None = None

    def read(self, size: int | None = -1) -> bytes:
        data = super().read(size)
        if self.most_files:
            check_files(data.count(_DIRECTORY_ENTRY), self.most_files)
        return data


def check_files(count: int, most: int) -> None:
    if count > most:
        raise TooLargeError(
            f"It holds more than {most:,} files or sheets, which is the limit. Split it.",
            f"ファイルやシートの数が上限の {most:,} 個を超えています。分割してください。",
        )


def zip_members(archive: zipfile.ZipFile) -> list[Member]:
    return [
        Member(
            _zip_name(entry),
            stat.S_ISLNK(entry.external_attr >> 16),
            partial(_unzip, archive, entry),
        )
        for entry in archive.infolist()
        if not entry.is_dir()
    ]


def _unzip(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    # With any other method, zipfile unpacks all that it is given, whatever size was declared.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UserError(
            "It is packed by an unusual method. Make the zip again with Explorer or Finder.",
            "対応していない方式で圧縮されています。エクスプローラーか Finder で zip を作り直してください。",
        )
    return archive.open(entry)


def _zip_name(entry: zipfile.ZipInfo) -> str:
    # Without this flag zipfile reads a name as CP437; Windows means Shift_JIS and macOS UTF-8.
    raw = entry.orig_filename.encode("utf-8" if entry.flag_bits & _UTF_8_NAME else "cp437")
    return tidy_name(raw.decode("utf-8", "surrogateescape"))


def tidy_name(name: str) -> str:
    """Names that are not UTF-8 come from Japanese Windows, and macOS splits が into か and ゛."""
    name = name[-_LONGEST_NAME:]
    if re.search("[\udc80-\udcff]", name):
        name = name.encode("utf-8", "surrogateescape").decode("cp932", "replace")
    name = re.sub(r"[\x00-\x1f]", "", unicodedata.normalize("NFC", name))
    return name.replace("\\", "/").removeprefix("./")


def is_litter(name: str) -> bool:
    """Whether the system, and not the user, put the file there."""
    return any(
        part.startswith((".", "~$")) or part in ("__MACOSX", "Thumbs.db", "desktop.ini")
        for part in PurePosixPath(name).parts
        if part != ".."
    )
