"""Copies that `svmcourse init` made may name this module in their _config.yml."""

from svmcourse.book.extension import setup

__all__ = ["setup"]
