"""`make site`: the whole lab as files that any static host can serve."""
