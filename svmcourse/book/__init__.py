"""Building the site: a Sphinx extension, and the tools of docs/writing-chapters.md.

Kernels import `values` through this package, so it imports nothing itself.
"""
