"""The data sets of tokens: three that are built in, and the user's own text."""

from collections.abc import Callable
from functools import partial
from importlib.resources import files
from itertools import product

from nncore.axes import TOKENS
from nncore.datasets import split_rows
from nncore.messages import paragraph, say

from ...errors import bad_setting
from ...limits import LIMITS
from ...spec import DataSpec
from ...spec.text import Cut, Predicts
from ..dataset import Dataset, Split
from ..tokens import LINE_END, Language, Line, commonest, has_spaced_words, lines_of
from .samples import Lines, middle_tokens, next_tokens, sorted_after

LETTERS_TO_SORT, SORTED_LENGTH = "ABC", 6
USUAL_CONTEXT = 32


def packaged(name: str) -> str:
    return files("nncore").joinpath("data", f"{name}.txt").read_text("utf-8")


def sentences() -> str:
    """Every sentence that the patterns allow. `cat|dog` stands for either word."""
    patterns = (
        [word.split("|") for word in line.split()] for line in packaged("sentences").splitlines()
    )
    return "\n".join(" ".join(words) for pattern in patterns for words in product(*pattern))


def sequences_to_sort() -> str:
    return "\n".join(map("".join, product(LETTERS_TO_SORT, repeat=SORTED_LENGTH)))


TEXTS: dict[str, Callable[[], str]] = {
    "names": partial(packaged, "names"),
    "sentences": sentences,
    "sorting": sequences_to_sort,
}


def usual_cut(name: str) -> Cut:
    return "words" if name == "sentences" else "characters"


def text_set(spec: DataSpec) -> tuple[DataSpec, Dataset]:
    text = TEXTS[spec.name]() if spec.name in TEXTS else spec.text or ""
    by = spec.by or usual_cut(spec.name)
    spaced = has_spaced_words(text)
    lines = lines_of(text, by, spaced)
    if not lines:
        raise bad_setting("data.text", say("words.text_is_blank"))
    if spec.window and spec.context:
        raise bad_setting("data.context", say("words.window_and_context"))

    predicts: Predicts
    samples: Callable[[Lines], Split]
    if spec.name == "sorting":
        predicts, samples = "answer", partial(sorted_after, length=SORTED_LENGTH)
    elif spec.window:
        predicts, samples = "middle", partial(middle_tokens, window=spec.window)
    else:
        context = spec.context or min(max(map(len, lines)) + 1, USUAL_CONTEXT, LIMITS.context)
        predicts, samples = "next", partial(next_tokens, context=context)

    ends = [LINE_END] if predicts == "next" else []
    tokens, rare = commonest(lines, LIMITS.vocabulary - len(ends))
    language = Language(ends + tokens, by, predicts, spaced, SORTED_LENGTH * (predicts == "answer"))
    train, test = map(samples, divided(spec, language, lines))
    if not len(train):
        raise bad_setting("data.window", say("words.lines_too_short", span=train.x.shape[1] + 1))

    notes = [say("words.rare_tokens", count=rare, most=LIMITS.vocabulary)] if rare else []
    notes += [say("words.nothing_to_test_on")] if spec.test_share and not len(test) else []
    places = [str(place + 1) for place in range(train.x.shape[1])]
    data = Dataset(
        train,
        test,
        "classification",
        places,
        language.labels,
        note=paragraph(*notes) or None,
        axes=TOKENS,
        language=language,
    )
    return spec.model_copy(update={"size": min(len(lines), LIMITS.points)}), data


def divided(spec: DataSpec, language: Language, lines: list[Line]) -> tuple[Lines, Lines]:
    """Lines to train on and lines to test on. Those that a network sees as one go to one side."""
    numbered = [language.numbered(line) for line in lines]
    distinct = list(dict.fromkeys(map(tuple, numbered)))
    tested = {distinct[row] for row in split_rows(len(distinct), spec.test_share, spec.seed)[1]}
    train = [line for line in numbered if tuple(line) not in tested]
    return train, [line for line in numbered if tuple(line) in tested]
