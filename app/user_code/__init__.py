"""A user's own layers and models."""
