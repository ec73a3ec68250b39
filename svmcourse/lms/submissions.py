"""What a download holds, whichever system it came from."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

Kind = Literal["folder", "canvas", "moodle", "blackboard", "brightspace"]


@dataclass(frozen=True)
class HandinFile:
    """One file of one attempt. A file from a student's own zip is named `outer.zip/inner`."""

    name: str
    path: Path
    submitted: datetime | None = None  # from a real time stamp; naive if that names no zone
    order: tuple = ()  # oldest first; equal where nothing tells two files apart


@dataclass
class Submission:
    """All the files of one student, oldest first."""

    student: str
    name: str
    files: list[HandinFile]
    late_flag: bool = False
    problem: str = ""  # why the file that should count may not be among `files`
    kind: Kind = "folder"  # says what sort of id `student` is
    namesake: bool = False  # someone else in the download has the same name


@dataclass
class Download:
    """The submissions, and (name, reason) for each file that is in none of them."""

    kind: Kind
    submissions: list[Submission]
    strays: list[tuple[str, str]]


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


def _tells_names_apart(character: str) -> bool:
    is_latin_accent = "\u0300" <= character <= "\u036f"
    return unicodedata.category(character)[0] in "LNM" and not is_latin_accent


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:6]
