"""Pack feedback pages under the names by which an LMS finds their students."""

import zipfile
from collections.abc import Iterable
from pathlib import Path

from svmcourse.lms.names import BRIGHTSPACE, MOODLE, canvas_readings
from svmcourse.lms.submissions import HandinFile, safe_name


def write_feedback_zip(
    download_kind: str, pages: Iterable[tuple[HandinFile | None, str, Path]], path: Path
) -> list[str]:
    """Zip (file that counted, student, page); return the students whom the LMS cannot place.

    These LMSs attach feedback to a file that was handed in, so a student without one is left out.
    """
    left_out = []
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for file, student, page in pages:
            if download_kind in ("canvas", "moodle", "brightspace"):
                parts = file.name.split("/") if file else []
                name = next(filter(None, (_name(download_kind, p, student) for p in parts)), None)
            else:
                name = f"{safe_name(student)}.html"
            if name:
                archive.write(page, name)
            else:
                left_out.append(student)
    return left_out


def _name(kind: str, part: str, student: str) -> str | None:
    if kind == "canvas" and (readings := canvas_readings(part)):
        # Where the reading is in doubt, the longest keeps both ids whichever is right.
        reading = next((r for r in readings if r.user == student), readings[-1])
        if not reading.attachment:
            return None
        # Canvas takes the first two numbers for the ids, so a number in the name has to go.
        words = reading.prefix.split("_")
        if reading.user == student:
            words[:-2] = [f"n{word}" if word.isdecimal() else word for word in words[:-2]]
        return "_".join([*words, "feedback.html"])
    if kind == "moodle" and (match := MOODLE.match(part)):
        rest = part[match.end() :]
        return f"{part}/feedback.html" if rest in ("", "_") else f"{match[0]}_feedback.html"
    if kind == "brightspace" and (match := BRIGHTSPACE.match(part)):
        return f"{part}/feedback.html" if match[0] == part else f"{match[0]} - feedback.html"
    return None
