"""A column's type and values, from the cells that were parsed."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress, filterfalse

import numpy as np

from nncore.messages import say

from ...limits import LIMITS
from ...schema import quoted
from ...spec.table import Mark
from .body import END
from .cells import MISSING, NOT_A_NUMBER, PLAIN, evident_mark, folded, is_date, is_number, tidy
from .layout import spread
from .parsing import SHAPE, Cells, Form
from .parsing import Floats as Floats
from .parsing import Indices as Indices
from .replies import Kind

CODE = re.compile(r"\d+\.0*[1-9]\d*")
REGION = re.compile("[A-Z]{2}|EMEA|APAC|LATAM")


@dataclass
class Column:
    """`values` holds numbers, or positions in `levels`. NaN marks a missing cell."""

    name: str
    kind: Kind
    values: Floats
    distinct: int = 0  # of a text column; `levels` is empty if there are too many to be of use
    levels: list[str] = field(default_factory=list)
    aliases: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    named: bool = True
    decimal: Mark = "."

    @cached_property
    def present(self) -> Floats:
        gaps = np.isnan(self.values)
        return self.values[~gaps] if gaps.any() else self.values

    @property
    def missing(self) -> int:
        return len(self.values) - len(self.present)

    @cached_property
    def whole(self) -> bool:
        parts = self.present[:99], self.present
        return self.kind == "number" and all((part == np.rint(part)).all() for part in parts)

    def few_values(self, most: int) -> Floats | None:
        """The sorted distinct values, unless there are more than `most`."""
        if len(np.unique(self.present[: 4 * most])) > most:
            return None
        found: Floats = np.unique(self.present)
        return found if len(found) <= most else None


def form_of(sample: list[str], decimal: Mark, plain_mark: Mark) -> Form:
    """How to parse the column that has these cells."""
    counts = Counter(filterfalse(NOT_A_NUMBER.__contains__, map(str.strip, sample)))
    joined = END.join(counts).encode().translate(SHAPE).decode()
    shapes = Counter(re.sub("(?<=[01])0", "1", joined).split(END))  # Only a leading 0 tells.
    numbers = [shape for shape in shapes if is_number(shape)]
    numeric = sum(map(shapes.__getitem__, numbers))
    # No program writes one number as both 1.1 and 1.10. Where both recur, they name classes.
    few = counts if len(counts) <= min(50, counts.total() / 4) else ()
    twins = [text for text in few if counts[text] > 1 < counts[text + "0"] and CODE.fullmatch(text)]
    if twins or (numeric < 0.3 * len(counts) and counts.total() > 2):
        return Form()
    mark = evident_mark(map(tidy, numbers)) or decimal
    plain = mark == plain_mark and all(PLAIN.fullmatch(each.replace(mark, ".")) for each in numbers)
    return Form(mark, plain, any(re.search(r"\d[eE][-+\d]", shape) for shape in numbers))


def make_column(name: str, cells: Cells, rows: Indices, na_is_gap: bool) -> Column | None:
    """None if the words among its numbers are categories, and not slips."""
    values, notes = cells.values, []
    if not cells.mark or not len(values) or np.isnan(values).all():
        return text_column(name, cells, na_is_gap)
    if len(cells.texts) > 1 and (slips := cells.where(lambda t: tidy(t) not in NOT_A_NUMBER)).any():
        words, numbers = cells.codes[slips], values[np.isfinite(values)]
        if not are_slips(len(words), len(np.unique(words)), len(numbers), len(np.unique(numbers))):
            return None
        first = {"text": quoted(tidy(cells.texts[words[0]])), "row": rows[slips][0]}
        notes.append(say("reading.slips", count=len(words), column=quoted(name), **first))
    if (endless := np.isinf(values)).any():
        notes.append(say("reading.infinity", column=quoted(name), row=rows[endless][0]))
        values[endless] = np.nan
    kind: Kind = "empty" if notes and np.isnan(values).all() else "number"
    return Column(name, kind, values, notes=notes, decimal=cells.mark)


def are_slips(words: int, distinct_words: int, numbers: int, distinct_numbers: int) -> bool:
    """ "approx 22" among ages is a slip. "3+" among 0, 1 and 2 is a category."""
    if distinct_numbers <= 10:
        return words <= 2 and numbers >= 4 * words
    return distinct_words <= 2 or words <= numbers / 10


def text_column(name: str, cells: Cells, na_is_gap: bool) -> Column:
    uses = np.bincount(cells.codes, minlength=len(cells.texts))
    raw = list(map(str.strip, compress(cells.texts, uses.tolist())))
    codes = (np.cumsum(uses > 0) - 1)[cells.codes]
    sample = [tidy(text) for text in spread(raw, 200) if text not in NOT_A_NUMBER]
    kind: Kind = "date" if sum(map(is_date, sample)) > 0.8 * len(sample) else "text"
    if len(raw) > 2 * LIMITS.classes + 100:
        gaps = np.fromiter(map(MISSING.__contains__, raw), bool)
        values = np.where(gaps[codes], np.nan, codes)
        return Column(name, kind, values, len(raw) - int(gaps.sum()))
    texts, counts = [tidy(text) for text in raw], Counter[str]()
    for text, count in zip(texts, uses[uses > 0].tolist(), strict=True):
        counts[text] += count
    # A mark for a gap is a value among its like: - beside +, and NA beside EU and AS.
    regions = [bool(REGION.fullmatch(text)) for text in counts.keys() - MISSING]
    missing = MISSING - {"-"} if "+" in counts else MISSING
    missing -= {"NA"} if sum(regions) > len(regions) / 2 and not na_is_gap else set()
    mended = mend_spellings({text: n for text, n in counts.items() if text not in missing})
    facts = {"count": len(mended), "column": quoted(name)}
    pairs = [map(quoted, pair) for pair in mended.items()][:1]
    notes = [say("reading.spellings", old=a, new=b, **facts) for a, b in pairs]
    texts = [mended.get(text, text) for text in texts]
    levels = sorted(set(texts) - missing)
    position = {level: index for index, level in enumerate(levels)}
    table = np.array([position.get(text, np.nan) for text in texts], dtype=np.float64)
    aliases = {old: new for old, new in zip(raw, texts, strict=True) if old != new}
    kind = kind if levels else "empty"
    return Column(name, kind, table[codes], len(levels), levels, aliases, notes)


def mend_spellings(counts: dict[str, int]) -> dict[str, str]:
    """Read "male." and "MALE" as the commoner "male". Genotypes (Aa, AA) and alphabets stay."""
    usual: dict[str, str] = {}
    mended = {}
    for text in sorted(counts, key=lambda text: -counts[text]):
        key = folded(text)
        first = usual.setdefault(key, text)
        cased = re.fullmatch(r"((.)\2)+", key) or (len(key) == 1 and len(counts) > 26)
        if first != text and not (cased and counts[text] > counts[first] / 20):
            mended[text] = first
    return mended
