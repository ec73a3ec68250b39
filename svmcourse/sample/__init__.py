"""Synthetic classes, for trying the grader."""
