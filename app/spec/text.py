"""The keys of `data` that say what a text is, and what is predicted from it."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from nncore.messages import say

from ..limits import LIMITS

TEXT_SETS = ("names", "sentences", "sorting", "text")
"""The data sets of tokens. The last is the user's own."""

Cut = Literal["characters", "words"]
Predicts = Literal["next", "middle", "answer"]
"""Each next token of a line; the token between some others; or those that follow a question."""


def short_enough(text: str) -> str:
    if len(text) > LIMITS.text_characters:
        raise ValueError(say("words.text_too_long", length=len(text), most=LIMITS.text_characters))
    return text


Text = Annotated[str, AfterValidator(short_enough)]
Context = Annotated[int, Field(ge=1, le=LIMITS.context)]
Window = Annotated[int, Field(ge=1, le=8)]
