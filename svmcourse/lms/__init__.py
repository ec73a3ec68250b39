"""Read what a learning-management system gives out, and write what it takes back. Private."""

from svmcourse.lms.download import read_download
from svmcourse.lms.extensions import read_extensions
from svmcourse.lms.feedback import write_feedback_zip
from svmcourse.lms.roster import Roster, Student, read_roster
from svmcourse.lms.sheets import Mark, check_gradebook, fill_gradebook
from svmcourse.lms.submissions import Download, HandinFile, Submission
from svmcourse.lms.table import as_text
from svmcourse.lms.times import parse_deadline, parse_time

__all__ = [
    "Download",
    "HandinFile",
    "Mark",
    "Roster",
    "Student",
    "Submission",
    "as_text",
    "check_gradebook",
    "fill_gradebook",
    "parse_deadline",
    "parse_time",
    "read_download",
    "read_extensions",
    "read_roster",
    "write_feedback_zip",
]
