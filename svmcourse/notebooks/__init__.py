"""The master notebook, and reading a hand-in and rebuilding it on the master."""
