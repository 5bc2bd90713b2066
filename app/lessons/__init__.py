"""Lessons: files of steps that set the lab up, ask for a prediction and check it on the run."""

from .steps import rehearse

__all__ = ["rehearse"]
