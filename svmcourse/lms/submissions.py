"""What a download holds, whichever system it came from."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from pathlib import Path


class Kind(StrEnum):
    """Where files or a sheet come from."""

    FOLDER = "folder"
    CANVAS = "canvas"
    MOODLE = "moodle"
    BLACKBOARD = "blackboard"
    BRIGHTSPACE = "brightspace"


@dataclass(frozen=True)
class UnpackedFile:
    """One file of one attempt. A file from a student's own zip is named `outer.zip/inner`."""

    name: str
    path: Path
    submitted: datetime | None = None  # from a real time stamp; naive if that names no zone
    order: tuple = ()  # oldest first; equal where nothing tells two files apart


@dataclass(frozen=True)
class Sender:
    """Who handed something in, as the download says."""

    kind: Kind  # says what sort of id `key` is
    key: str
    name: str
    login: str = ""


@dataclass
class Submission:
    """All the files of one sender in one download, oldest first."""

    sender: Sender
    files: list[UnpackedFile]
    problem: str = ""  # why the file that should count may not be among `files`
    late_flag: bool = False
    submitted: datetime | None = None  # of the latest attempt, which may hold no file
    attachment: int = 0  # Canvas's highest id
    bad_stamp: bool = False  # a time stamp came with the files, and cannot be read


@dataclass
class Download:
    kind: Kind
    submissions: list[Submission]
    strays: list[Submission]  # files that may be someone's work, and name no sender
    skipped: list[tuple[str, str]]  # name and reason, for all else that is in no submission


_UNSAFE = re.compile(r"[^\w .,@'()+=-]|^[ .-]|[ .]$")
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


def safe_name(text: str) -> str:
    """The text as a file name for any disk; unchanged if it already is one."""
    text = unicodedata.normalize("NFC", text)
    # Many scripts write their vowels as combining marks, which \w leaves out.
    safe = _UNSAFE.sub(lambda m: m[0] if unicodedata.category(m[0])[0] == "M" else "_", text)
    safe = safe.encode()[:100].decode(errors="ignore")
    if _DEVICE.match(safe):
        safe = "_" + safe
    return text if text and safe == text else f"{safe}-{_digest(text)}"


def safe_ids(texts: Iterable[str]) -> dict[str, str]:
    """A folder name for each text, all different even where letter case is ignored."""
    ids = {text: safe_name(text) for text in texts}
    uses = Counter(name.casefold() for name in ids.values())
    return {
        text: name
        if uses[name.casefold()] == 1 or text == name.casefold()
        else f"{name}-{_digest(text)}"
        for text, name in ids.items()
    }


def name_words(name: str) -> list[str]:
    """The words of a name without case, accents or punctuation, which each LMS treats its way."""
    words = re.split(r"[\s,._-]+", unicodedata.normalize("NFKD", name).casefold())
    return [kept for word in words if (kept := "".join(filter(_tells_names_apart, word)))]


def name_forms(name: str) -> set[str]:
    """A name without spaces, with each of its words first: the family name may be first or last."""
    words = name_words(name)
    return {"".join(words[i:] + words[:i]) for i in range(len(words))}


def _tells_names_apart(character: str) -> bool:
    is_latin_accent = "\u0300" <= character <= "\u036f"
    return unicodedata.category(character)[0] in "LNM" and not is_latin_accent


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:6]
