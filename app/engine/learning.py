"""The one judgement of whether training learns: for sweeps, races, seeds and a diagnosis."""

from collections.abc import Sequence
from statistics import median

GUESS_MARGIN = 0.05  # Fitting a few stray points gets this far below a guess.
LEAST_GAIN = 0.01  # A smaller share of the first loss isn't learning.
PLENTY = 0.05  # A loss that fell to this share of the first has learned, whatever others did.


def last_third(losses: Sequence[float]) -> Sequence[float]:
    return losses[2 * len(losses) // 3 :]


def level_of(losses: Sequence[float]) -> float:
    """Where losses at even intervals settled. The median lets no lucky or unlucky batch decide."""
    return median(last_third(losses))


def beats_guessing(level: float, guessing: float) -> bool:
    return level < (1 - GUESS_MARGIN) * guessing


def learning_goal(first_loss: float, guessing: float, lowest: float) -> float:
    """Of runs whose lowest level is `lowest`, those that settle below this have learned.

    Falling from a huge first loss to that of a guess is no achievement, so it counts from there.
    """
    start = min(first_loss, guessing)
    halfway: float = start**0.5 * min(lowest, start) ** 0.5  # On a logarithmic scale.
    most = min((1 - LEAST_GAIN) * first_loss, (1 - GUESS_MARGIN) * guessing)
    return min(max(halfway, PLENTY * start), most)
