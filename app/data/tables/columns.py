"""A column's type and values, from the cells that were parsed."""

import unicodedata
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...limits import LIMITS
from ...schema import quoted
from ...spec.table import Mark
from .cells import MISSING, NOT_A_NUMBER, evident_mark, is_date, is_number, number, tidy
from .head import spread
from .replies import Kind

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]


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
        return self.kind == "number" and is_whole(self.present[:99]) and is_whole(self.present)

    def few_values(self, most: int) -> Floats | None:
        """The sorted distinct values, unless there are more than `most`."""
        if len(np.unique(self.present[: 4 * most])) > most:
            return None
        found: Floats = np.sort(pd.unique(self.present))
        return found if len(found) <= most else None


def is_whole(values: Floats) -> bool:
    return bool((values == np.rint(values)).all())


def make_column(name: str, cells: pd.Series, decimal: Mark) -> Column:
    """`cells` is indexed by the rows' numbers in the file."""
    if cells.dtype.kind in "iuf":
        return number_column(name, cells.to_numpy(np.float64), cells.index, decimal)
    codes, uniques = pd.factorize(cells)
    raw = uniques.tolist()
    sample = [tidy(str(text)) for text in spread(raw, 200)]
    sample = [text for text in sample if text not in NOT_A_NUMBER]
    if sum(map(is_number, sample)) >= 0.3 * len(sample):
        column = spelled_numbers(name, cells, codes, [tidy(str(text)) for text in raw], decimal)
        if column is not None:
            return column
    dated = sum(map(is_date, sample)) > 0.8 * len(sample)
    return text_column(name, "date" if dated else "text", codes, raw)


def look_up(table: Floats, codes: Indices) -> Floats:
    """table[code], and NaN for the code −1."""
    return np.append(table, np.nan)[codes]


def number_column(name: str, values: Floats, rows: pd.Index, decimal: Mark) -> Column:
    notes = []
    if not np.isfinite(values).all():
        endless = np.isinf(values)
        if endless.any():
            notes.append(
                f"In {quoted(name)}, infinity (row {rows[endless][0]:,}) counts as missing."
            )
            values = np.where(endless, np.nan, values)
        if np.isnan(values).all():
            return Column(name, "empty", values)
    return Column(name, "number", values, notes=notes, decimal=decimal)


def spelled_numbers(
    name: str, cells: pd.Series, codes: Indices, texts: list[str], decimal: Mark
) -> Column | None:
    """The column as numbers, if any words in it are slips rather than categories."""
    mark = evident_mark(spread(texts, 500)) or decimal
    other: Mark = "," if mark == "." else "."
    parsed = [number(text, mark) for text in texts]
    for index, value in enumerate(parsed):
        if value is None:
            parsed[index] = number(texts[index], other)
    table = np.array(parsed, dtype=np.float64)
    is_word = np.isnan(table) & np.array([text not in NOT_A_NUMBER for text in texts], dtype=bool)
    values = look_up(table, codes)
    slips = np.append(is_word, False)[codes]
    numbers, words = int(np.isfinite(values).sum()), int(slips.sum())
    if numbers == 0 and not MISSING.issuperset(texts):
        return None
    if words and not are_slips(words, int(is_word.sum()), numbers, int(np.isfinite(table).sum())):
        return None
    column = number_column(name, values, cells.index, mark)
    if words:
        first = int(slips.argmax())
        more = f", nor are {words - 1:,} more. They count" if words > 1 else ". It counts"
        column.notes.append(
            f"In {quoted(name)}, {quoted(texts[codes[first]])} (row {cells.index[first]:,}) "
            f"isn't a number{more} as missing."
        )
    return column


def are_slips(words: int, distinct_words: int, numbers: int, distinct_numbers: int) -> bool:
    """ "approx 22" among ages is a slip. "3+" among 0, 1 and 2 is a category."""
    if distinct_numbers <= 10:
        return words <= 2 and numbers >= 4 * words
    return distinct_words <= 2 or words <= numbers / 10


def text_column(name: str, kind: Kind, codes: Indices, raw: list[str]) -> Column:
    if len(raw) > 2 * LIMITS.classes + 100:
        table = np.where(pd.Index(raw, dtype=object).isin(MISSING), np.nan, np.arange(len(raw)))
        return Column(name, kind, look_up(table, codes), len(raw))
    raw = [str(text).strip() for text in raw]
    texts = [tidy(text) for text in raw]
    missing = MISSING - {"-"} if "+" in texts else MISSING
    counts = dict.fromkeys(texts, 0)
    for text, count in zip(texts, np.bincount(codes + 1, minlength=len(raw) + 1)[1:], strict=True):
        counts[text] += int(count)
    mended, notes = mend_spellings(name, {t: n for t, n in counts.items() if t not in missing})
    texts = [mended.get(text, text) for text in texts]
    levels = sorted(set(texts) - missing)
    position = {level: index for index, level in enumerate(levels)}
    table = np.array([position.get(text, np.nan) for text in texts], dtype=np.float64)
    aliases = {old: new for old, new in zip(raw, texts, strict=True) if old != new}
    kind = kind if levels else "empty"
    return Column(name, kind, look_up(table, codes), len(levels), levels, aliases, notes)


def mend_spellings(name: str, counts: dict[str, int]) -> tuple[dict[str, str], list[str]]:
    """Read "male." and "MALE" as the commoner "male". Short codes such as "Aa" and "AA" stay."""
    usual: dict[str, str] = {}
    mended = {}
    for text in sorted(counts, key=lambda text: -counts[text]):
        key = unicodedata.normalize("NFKC", text).casefold().rstrip(".")
        first = usual.setdefault(key, text)
        is_code = len(key) <= 2 and key != "no" and counts[text] > counts[first] / 20
        if first != text and not is_code:
            mended[text] = first
    if not mended:
        return {}, []
    old, new = next(iter(mended.items()))
    more = f", and {len(mended) - 1} more spellings are mended" if len(mended) > 1 else ""
    return mended, [f"In {quoted(name)}, {quoted(old)} is read as {quoted(new)}{more}."]
