"""Whose file is this, when no LMS has named it? The folder or the file's stem says."""

import os
import re

from svmcourse.errors import CourseError
from svmcourse.lms.claims import Claim, Listing, Parts
from svmcourse.lms.submissions import Kind, name_words
from svmcourse.lms.systems import recognise
from svmcourse.lms.times import parse_time

# What browsers, Finder, Explorer and Jupyter add to the name of a second copy.
_COPY = re.compile(r"( ?\(\d{1,2}\)|( -)? copy( \d+)?|-copy\d+)+$", re.IGNORECASE)
_COLLECTION = re.compile(r"hand.?ins?|submi(ssions?|tted)|downloads?|class|students", re.IGNORECASE)
_ASSIGNMENT = re.compile(r"\d\d-[a-z-]+")
_STAMP = "timestamp.txt"
# Beside the notebooks, these are more likely the instructor's than a student's attempt.
PAPERWORK = re.compile(r"readme.*|.*\.(csv|tsv|xlsx?|txt|md|log|db|ya?ml)", re.IGNORECASE)


def unwrap(listing: Listing, title: str, assignment: str) -> Listing:
    """The listing below any folders that only wrap the whole class."""
    while recognise(listing) == Kind.FOLDER:
        tops = {parts[0] for parts, entry in listing if len(parts) > 1 or entry.may_be_work}
        if any(parts[0] == "submitted" and parts[2:3] == (assignment,) for parts, _ in listing):
            tops = {"submitted"}
        if len(tops) != 1:
            break
        top = tops.pop()
        inside = [(parts[1:], entry) for parts, entry in listing if parts[0] == top and parts[1:]]
        named_for_class = top in (title, assignment) or _COLLECTION.fullmatch(top)
        if not inside or not (named_for_class or _holds_a_class(inside, assignment)):
            break
        listing = inside
    return listing


def _holds_a_class(inside: Listing, assignment: str) -> bool:
    """Whether a lone folder holds students, rather than being one student's."""
    if recognise(inside) != Kind.FOLDER:
        return True
    work = [parts for parts, entry in inside if entry.may_be_work]
    owners = {parts[0] if parts[1:] else _stem(parts[0]) for parts in work}
    owners = {owner for owner in owners if not _ASSIGNMENT.fullmatch(owner)} - {assignment}
    return len(owners) > 1 or any(parts[1:] and parts[0] in owners for parts in work)


def claim_folder(listing: Listing, assignment: str) -> tuple[list[Claim], set[str]]:
    """The claims, and the entries that are left out on purpose."""
    stamps = {parts[:-1]: entry for parts, entry in listing if parts[1:] and parts[-1] == _STAMP}
    by_assignment = any(parts[1:-1][:1] == (assignment,) for parts, _ in listing)
    left_out = {entry.name for entry in stamps.values()}
    times, faults = {}, {}
    for folder, entry in stamps.items():
        if folder[1:] in ((), (assignment,)):
            try:
                times[folder[0]] = parse_time(entry.head())
            except CourseError as error:
                faults[folder[0]] = str(error)

    def is_other_assignment(parts: Parts) -> bool:
        in_other_folder = by_assignment and len(parts) > 2 and parts[1] != assignment
        return in_other_folder and bool(parts[:2] in stamps or _ASSIGNMENT.fullmatch(parts[1]))

    claims = []
    for parts, entry in listing:
        if is_other_assignment(parts):
            left_out.add(entry.name)
        elif entry.name in left_out:
            continue
        elif len(parts) > 1:
            student, fault = parts[0], faults.get(parts[0], "")
            claims.append(Claim(entry, student, student, times.get(student), bad_stamp=fault))
        elif not PAPERWORK.fullmatch(parts[0]):
            student = _stem(parts[0])
            if name_words(student) == name_words(assignment):
                # Saved from e-mail, "03-separation (1)" and "(2)" are different people's.
                student = os.path.splitext(parts[0])[0]
            claims.append(Claim(entry, student, student))
    return claims, left_out


def _stem(file_name: str) -> str:
    """`ann` for ann.ipynb, ann (1).ipynb, ann.ipynb.json and ann.tar.gz."""
    stem = os.path.splitext(file_name)[0]
    stem = re.sub(r"\.(ipynb|tar)$", "", stem, flags=re.IGNORECASE)
    return _COPY.sub("", stem).strip() or stem
