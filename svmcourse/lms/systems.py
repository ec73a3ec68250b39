"""Tell from the names of its files which system a download comes from."""

import re

from svmcourse.lms import blackboard, brightspace, canvas, moodle
from svmcourse.lms.claims import Listing
from svmcourse.lms.submissions import Kind

# Canvas comes last: its pattern is the loosest, and fits some of the others' names.
_PATTERNS: dict[Kind, re.Pattern[str]] = {
    Kind.MOODLE: moodle.NAME,
    Kind.BLACKBOARD: blackboard.NAME,
    Kind.BRIGHTSPACE: brightspace.NAME,
    Kind.CANVAS: canvas.NAME,
}


def recognise(listing: Listing) -> Kind:
    tops = {parts[0] for parts, _ in listing}
    work = {parts[0] for parts, entry in listing if entry.may_be_work}
    for kind, pattern in _PATTERNS.items():
        fitting = {top for top in tops if pattern.match(top)}
        if kind == Kind.CANVAS:
            # hw_2026_1_ann and hw_2026_1_bob look alike, but Canvas never repeats an attachment.
            readings = {reading.prefix for top in fitting for reading in canvas.read_name(top)}
            if 2 * len(readings) <= len(fitting):
                continue
        if fitting and len(fitting) >= len(work - fitting):
            return kind
    return Kind.FOLDER


def is_lms_name(name: str) -> bool:
    return any(pattern.match(name) for pattern in _PATTERNS.values())
