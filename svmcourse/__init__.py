"""Build, hand out and grade the course. The interface is the `svmcourse` command."""

__version__ = "0.2.0"
