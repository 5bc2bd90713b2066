"""A record of what NumPy code computes, made by running it on arrays that note each operation.

`recording` makes the tape, and each of the others is one pass over it: `gradients` goes backward,
`program` keeps what some outputs need, and `replay` runs that again on other numbers.
"""

from . import rules  # noqa: F401 (it fills the table of rules)
from .gradients import gradients_of
from .recording import NoRule, Operation, Recorded, Tape

__all__ = ["NoRule", "Operation", "Recorded", "Tape", "gradients_of"]
