"""List the files of a folder or zip, within limits and without following a link."""

import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from bs4 import UnicodeDammit

from svmcourse.errors import CourseError
from svmcourse.folders import LARGEST_FILE, MB

MAX_FILE_BYTES = LARGEST_FILE
MAX_ENTRIES = 100_000
MAX_DEPTH = 12

# What zipfile raises for a damaged archive or member.
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)

_LITTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "index.html"}
_LINK = "it is a link or a special file, and those are never followed"
_TOO_DEEP = f"it is more than {MAX_DEPTH} folders deep"
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800  # flag bits of the zip format


@dataclass(frozen=True)
class Entry:
    """A file that has not been read yet."""

    name: str  # its path in the download, with forward slashes
    size: int
    open: Callable[[], IO[bytes]]
    fault: str = ""  # why it must not be opened

    @property
    def suffix(self) -> str:
        return os.path.splitext(self.name)[1].lower()

    @property
    def may_be_work(self) -> bool:
        """Whether it may be, or hold, a notebook."""
        return self.suffix in (".ipynb", ".zip") or self.fault in (_LINK, _TOO_DEEP)

    def head(self) -> str:
        """The start of a small text file, or nothing if it cannot be read."""
        if self.fault:
            return ""
        try:
            with self.open() as stream:
                return stream.read(4096).decode("utf-8-sig", errors="replace")
        except (*DAMAGE, OSError):
            return ""


def list_file(path: Path) -> Entry:
    size = path.stat().st_size
    return Entry(_decode(os.fsencode(path.name)), size, partial(_read, path), _size_fault(size))


def list_folder(root: Path) -> list[Entry]:
    entries = []
    for entry in _walk(root, ()):
        entries.append(entry)
        _check_count(len(entries), root.name)
    return sorted(entries, key=lambda entry: entry.name)


def list_zip(archive: zipfile.ZipFile, title: str) -> list[Entry]:
    _check_count(len(archive.infolist()), title)
    entries = []
    for info in archive.infolist():
        name = _member_name(info)
        parts = [part for part in name.split("/") if part not in ("", ".")]
        if ".." in parts or re.match(r"/|[A-Za-z]:/", name):
            raise CourseError(f"{title} is refused: {name!r} would be unpacked outside its folder.")
        if parts and not name.endswith("/") and not any(map(_is_litter, parts)):
            fault = _TOO_DEEP if len(parts) > MAX_DEPTH + 1 else _member_fault(info)
            opener = partial(archive.open, info)
            entries.append(Entry("/".join(parts), info.file_size, opener, fault))
    return sorted(entries, key=lambda entry: entry.name)


def _walk(folder: Path, above: tuple[str, ...]) -> Iterator[Entry]:
    with os.scandir(folder) as found:
        for item in found:
            if _is_litter(item.name):
                continue
            path, status = Path(item.path), item.stat(follow_symlinks=False)
            parts = (*above, _decode(os.fsencode(item.name)))
            if not stat.S_ISDIR(status.st_mode):
                fault = _size_fault(status.st_size) if stat.S_ISREG(status.st_mode) else _LINK
            elif len(parts) > MAX_DEPTH:
                fault = _TOO_DEEP
            elif not os.access(path, os.R_OK | os.X_OK):
                fault = "there is no permission to read it"
            else:
                yield from _walk(path, parts)
                continue
            yield Entry("/".join(parts), status.st_size, partial(_read, path), fault)


def _read(path: Path) -> IO[bytes]:
    return path.open("rb")


def _member_name(info: zipfile.ZipInfo) -> str:
    # Without the flag zipfile assumes code page 437, but many programs write UTF-8 regardless.
    raw = info.filename.encode("utf-8" if info.flag_bits & _UTF8_NAME else "cp437")
    return _decode(raw).replace("\\", "/")


def _decode(name: bytes) -> str:
    text = UnicodeDammit(name, ["utf-8", "cp437"]).unicode_markup or ""
    return unicodedata.normalize("NFC", text)


def _member_fault(info: zipfile.ZipInfo) -> str:
    if stat.S_ISLNK(info.external_attr >> 16):
        return _LINK
    if info.flag_bits & _ENCRYPTED:
        return "it is protected by a password"
    # Only for these two does zipfile bound the memory that one read can take.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "it is compressed by a method other than the usual one, deflate"
    return _size_fault(info.file_size)


def _size_fault(size: int) -> str:
    if size <= MAX_FILE_BYTES:
        return ""
    return f"at {size / MB:,.1f} MB it is over the limit of {MAX_FILE_BYTES // MB} MB for one file"


def _check_count(count: int, title: str) -> None:
    if count > MAX_ENTRIES:
        raise CourseError(f"{title} is refused: it holds more than {MAX_ENTRIES:,} files.")


def _is_litter(part: str) -> bool:
    """Hidden files (.ipynb_checkpoints, .DS_Store, ._x), lock files and the like."""
    return part.startswith((".", "~$")) or part.lower() in _LITTER
