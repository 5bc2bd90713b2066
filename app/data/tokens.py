"""Cutting text into characters or words, and numbering those."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from ..spec.text import Cut, Predicts

Line = tuple[str, ...]

# No line holds either, so they can't be mistaken for the text's own.
LINE_END, RARE = "\n", "\r"
LABELS = {LINE_END: "⏎", RARE: "⁇", " ": "␣", "\t": "⇥"}

# Chinese characters and Japanese kana, which are written with no spaces between words.
UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
LONGEST_MEAN_WORD = 3


def has_spaced_words(text: str) -> bool:
    """Whether any Chinese in it has been cut into words already."""
    runs = re.findall(f"[{UNSPACED}]+", text)
    spaced = re.search(f"[{UNSPACED}] +[{UNSPACED}]", text)
    return bool(spaced) and sum(map(len, runs)) <= LONGEST_MEAN_WORD * len(runs)


def word_cutter(text: str, spaced: bool) -> Callable[[str], Line]:
    """A mark is a word of its own, unless it joins two parts of one, as in "don't"."""
    marks = "".join(each for each in set(text) if unicodedata.category(each)[0] in "PS")
    alone = re.escape(marks) + ("" if spaced else UNSPACED)
    part = rf"[^\s{alone}]+"
    word = re.compile(rf"{part}(?:['’-]{part})*|\S")
    return lambda line: tuple(word.findall(line.lower()))


def lines_of(text: str, by: Cut, spaced: bool) -> list[Line]:
    """Those that aren't blank, each as its tokens."""
    text = unicodedata.normalize("NFC", text.removeprefix("\ufeff"))
    cut = word_cutter(text, spaced) if by == "words" else tuple
    return [cut(line) for line in text.splitlines() if line.strip()]


def commonest(lines: Iterable[Line], most: int) -> tuple[list[str], int]:
    """The tokens in alphabetical order, and how many rarer ones must share the last place."""
    counts = Counter(chain.from_iterable(lines))
    if len(counts) <= most:
        return sorted(counts), 0
    kept = [token for token, _ in counts.most_common(most - 1)]
    return [*sorted(kept), RARE], len(counts) - len(kept)


@dataclass(frozen=True, eq=False)
class Language:
    """What a data set's numbers stand for."""

    tokens: list[str]
    by: Cut
    predicts: Predicts
    spaced: bool = False
    """Whether Chinese words are parted by spaces. If not, each character counts as one."""
    question: int = 0
    """How many tokens come before an answer."""

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {token: number for number, token in enumerate(self.tokens)}

    @property
    def labels(self) -> list[str]:
        """The tokens, with a sign for each that can't be seen."""
        return [LABELS.get(token, token) for token in self.tokens]

    def cut(self, text: str) -> Line:
        if self.by == "characters":
            return tuple(unicodedata.normalize("NFC", text))
        return tuple(chain.from_iterable(lines_of(text, self.by, self.spaced)))

    def numbered(self, line: Line) -> list[int]:
        numbers = self.numbers
        return [numbers[token if token in numbers else RARE] for token in line]

    def written(self, numbers: Iterable[int]) -> str:
        tokens = (self.tokens[number] for number in numbers)
        parts = (LABELS[RARE] if token == RARE else token for token in tokens)
        return (" " if self.by == "words" else "").join(parts)
