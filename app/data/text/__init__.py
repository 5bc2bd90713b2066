"""Text as data: the sets of it, and the samples that are made of their lines."""
