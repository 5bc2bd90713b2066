"""Follows a stranger's NumPy code on the tape, finds its first wrong line, and tries mends."""
