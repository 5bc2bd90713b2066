"""What a network on text makes of some tokens that the user types."""

import numpy as np
from typing_extensions import TypedDict

from nncore.messages import say

from ..data.text.samples import END
from ..data.tokens import RARE, Language
from ..engine.open_run import OpenRun
from ..engine.writing import chances_after, continued
from ..errors import Refusal
from ..jobs import Job
from ..schema import quoted
from ..wire import WireArray


class Prompted(TypedDict):
    x: list[int]
    """The sample that the network reads, padded, as `probe` takes it."""
    place: int
    """Of its last token that isn't padding."""
    chances: WireArray
    """Each token's chance of coming next, or of being the one in the middle."""
    continuations: list[str]


def known_tokens(language: Language, prompt: str) -> list[int]:
    """A capital stands for its small letter, or the reverse, where the text has only that one."""
    numbers = []
    for token in language.cut(prompt):
        known = [each for each in (token, token.swapcase(), RARE) if each in language.numbers]
        if not known:
            raise Refusal("invalid", say("words.unknown_token", token=quoted(token)))
        numbers.append(language.numbers[known[0]])
    return numbers


def answer_prompt(
    opened: OpenRun, prompt: str, temperature: float, count: int, seed: int
) -> Job[Prompted]:
    language = opened.data.language
    if not language:
        raise Refusal("invalid", say("words.no_text_to_prompt"))
    (context,), tokens = opened.data.shape, known_tokens(language, prompt)
    if language.predicts == "next":
        tokens = [END, *tokens][-context:]
    elif language.predicts == "middle" and len(tokens) != context:
        raise Refusal(
            "invalid", say("words.prompt_not_a_window", needed=context, given=len(tokens))
        )
    elif not language.question <= len(tokens) <= context:
        sizes = {"needed": language.question, "most": context, "given": len(tokens)}
        raise Refusal("invalid", say("words.prompt_not_a_question", **sizes))
    (chances,) = chances_after(opened, np.array([tokens]), temperature)
    lines = []
    if language.predicts != "middle":
        lines = yield from continued(
            opened, language, np.tile(tokens, (count, 1)), temperature, seed
        )
    return {
        "x": tokens + [END] * (context - len(tokens)),
        "place": len(tokens) - 1,
        "chances": chances,
        "continuations": lines,
    }
