"""What users keep: saved files, their histories, and shared links."""
