"""Whose file is this? Each system's rules give a claim for every file that they recognise."""

from dataclasses import dataclass
from datetime import datetime

from svmcourse.lms.archive import Entry

Parts = tuple[str, ...]
Listing = list[tuple[Parts, Entry]]  # each entry with its path below the download's top folder


@dataclass(frozen=True)
class Claim:
    """An entry and its owner. A receipt has no entry: it shows only that there was an attempt."""

    entry: Entry | None
    student: str
    name: str
    submitted: datetime | None = None
    order: tuple = ()
    late: bool = False
    attachment: int = 0  # Canvas's id for the file, which rises with each upload
    login: str = ""  # a second id, if the file's name has one
    bad_stamp: str = ""  # why a time stamp that came with the file could not be read
