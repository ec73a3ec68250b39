"""Every file that the record refers to, kept once under the hash of its content."""

import hashlib
from collections.abc import Collection
from pathlib import Path

from svmcourse.folders import write_whole


class FileStore:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._offered: dict[str, Path | bytes] = {}
        self._sound: set[str] = set()

    def offer(self, content: Path | bytes) -> str:
        """The digest of a file that can be read from now on, and that `keep_offered` stores."""
        digest = digest_of_file(content)
        self._offered[digest] = content
        return digest

    def keep_offered(self, wanted: Collection[str]) -> None:
        """Store these, or mend our copies of them."""
        for digest in self._offered.keys() & wanted:
            write_whole(self._place(digest), _bytes(self._offered.pop(digest)), durable=True)

    def path(self, digest: str) -> Path | None:
        """None if the file is missing or damaged."""
        if isinstance(offered := self._offered.get(digest), Path):
            return offered
        place = self._place(digest)
        if digest not in self._sound and place.is_file() and digest_of_file(place) == digest:
            self._sound.add(digest)
        return place if digest in self._sound else None

    def read(self, digest: str) -> bytes | None:
        content = self._offered.get(digest)
        content = self.path(digest) if content is None else content
        return None if content is None else _bytes(content)

    def remove_all_but(self, kept: Collection[str]) -> None:
        for path in self.folder.glob("*/*"):
            if path.name not in kept:
                path.unlink()

    def _place(self, digest: str) -> Path:
        return self.folder / digest[:2] / digest


def digest_of_file(content: Path | bytes) -> str:
    if isinstance(content, bytes):
        return hashlib.sha256(content).hexdigest()
    with content.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _bytes(content: Path | bytes) -> bytes:
    return content if isinstance(content, bytes) else content.read_bytes()
