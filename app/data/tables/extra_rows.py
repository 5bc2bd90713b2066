"""Rows among the data that are no examples: empty ones, repeated headers, totals and remarks."""

import numpy as np

from nncore.messages import listed, say

from ...jobs import Job, Turns
from ...schema import quoted
from .cells import NOT_A_NUMBER, is_word, tidy, value_of
from .layout import REMARK
from .parsing import Cells, Indices, Mask

TOTALS = (
    "total totals subtotal sub-total sum summe gesamt gesamtergebnis gesamtsumme zwischensumme "
    "insgesamt ergebnis totale totaal somme sous-total suma soma razem toplam итого итог всего "
    "合计 总计 小计 汇总 合計 総計 小計 합계 소계"
)
STATISTICS = (
    "mean average avg median std stdev stddev deviation variance count minimum maximum min max "
    "mittelwert durchschnitt standardabweichung moyenne promedio среднее 平均 平均值 평균"
)


def labelled(cells: Cells, words: str, whole: bool) -> Mask:
    """The rows whose text has one of `words`. "Std dev" is `whole`, and "North Total" isn't."""
    known = {word + end for word in words.split() for end in ("", ":", ".")}
    rest = known | {"grand", "overall", "standard", "dev", "dev."}
    found = cells.where(lambda text: not known.isdisjoint(text.lower().split()))
    return found & cells.where(lambda t: rest.issuperset(t.lower().split())) if whole else found


def adding_up(columns: list[Cells], marks: Mask, keep: Mask, slack: float, share: float) -> Mask:
    """The marked rows, if most are sums: of the rows above, of those below, or of all.

    A row is one if more than `share` of its numbers are within `slack` of theirs.
    """
    at, data, found = np.flatnonzero(marks), keep & ~marks, np.zeros_like(marks)
    numeric = [cells.values for cells in columns if cells.mark][:50]
    if not (numeric and 0 < len(at) < data.sum() > 2):
        return found
    some, hits = np.flatnonzero(data)[:: len(data) // 200 + 1], np.zeros(len(at))
    sizes = [[np.nansum(abs(x)) / np.isfinite(x).sum() for x in (v[at], v[some])] for v in numeric]
    large = [v for v, (own, usual) in zip(numeric, sizes, strict=True) if own > 1.5 * usual]
    needed = share * sum(~np.isnan(values[at]) for values in numeric)
    for values in large if len(large) > np.min(needed) else ():
        running = np.nancumsum(values * data)
        between = np.diff(running[at], prepend=0, append=running[-1])
        sums = np.array([between[:-1], between[1:], np.full(len(at), running[-1])])
        hits += (abs(values[at] - sums) < slack * abs(sums)).any(axis=0)
    _, cluster = np.unique(np.cumsum(data)[at], return_inverse=True)  # Neighbours go together.
    passed = np.bincount(cluster, hits > needed) > 0
    found[at] = passed[cluster] & (passed.mean() > 2 / 3)
    return found


def totals(columns: list[Cells], keep: Mask) -> Job[Mask]:
    """A word alone proves nothing, since Total is also a brand. Nor do a few sums, by chance."""
    marks, others = np.zeros_like(keep), np.zeros_like(keep)
    for cells in [each for each in columns if len(each.texts) > 1][:3]:
        marks |= labelled(cells, TOTALS, whole=False) & keep
        yield
        others |= marks.any() and labelled(cells, STATISTICS, whole=True) & keep
    cluster = np.cumsum(keep & ~marks & ~others) if others.any() else others
    marks |= others & np.isin(cluster[others], cluster[marks]).all()
    found = adding_up(columns, marks, keep, 0.3, 0.5) | adding_up(columns, marks, keep, 1e-4, 0.2)
    yield
    for cells in [each for each in columns if not each.mark][:1]:
        found |= adding_up(columns, (cells.codes == 0) & keep & ~found, keep & ~found, 1e-4, 0.5)
    return found


def is_footer(columns: list[Cells], names: list[str], row: int, keep: Mask) -> bool:
    """A remark, a stray cell, a label that is nowhere else in its column, or bare sums."""
    filled = [i for i, c in enumerate(columns) if c.codes[row] or np.isfinite(c.values[row])]
    first, lone = columns[filled[0] if filled else 0], len(filled) == 1
    code, text = first.codes[row], first.texts[first.codes[row]].strip()
    if lone and (text.startswith(REMARK) or (any(names) and not any(names[filled[0] :]))):
        return True
    if is_word(text) and np.count_nonzero(first.codes[keep] == code) == 1:
        labels = labelled(first, f"{TOTALS} {STATISTICS}", whole=True)
        if lone or (labels[row] and (labels.sum() > 1 or text.lower() not in ("min", "max"))):
            return True  # Among other labels, Max is no one's name.
    return bool(adding_up(columns, np.arange(len(keep)) == row, keep, 1e-4, 0.5)[row])


def data_rows(columns: list[Cells], names: list[str], rows: Indices) -> Job[tuple[Mask, list[str]]]:
    """Which rows to keep, and notes on the others."""
    empty, turns = np.ones(len(rows), bool), Turns()
    repeats = np.full(len(rows), any(map(is_word, names)))
    for cells, name in sorted(zip(columns, names, strict=True), key=lambda x: len(x[0].texts)):
        if empty.any():
            gaps = NOT_A_NUMBER if cells.mark else {""}
            empty &= np.isnan(cells.values) & cells.where(lambda t: t.strip() in gaps)  # noqa: B023
        if name and repeats.any():
            same = cells.where(lambda text: tidy(text).strip("#' ") == name)  # noqa: B023
            repeats &= same | (cells.values == value_of(name))
        yield from turns.offer()
    keep = ~empty & ~repeats
    sums = yield from totals(columns, keep)
    keep, notes = keep & ~sums, []
    for kind, left_out in (("repeats", rows[repeats]), ("totals", rows[sums])):
        if len(left_out):
            shown = listed(left_out.tolist(), 10)
            notes.append(say(f"reading.left_out_{kind}", count=len(left_out), rows=shown))
    for row in np.flatnonzero(keep)[:0:-1][:20] if len(columns) > 1 else ():
        if not is_footer(columns, names, row, keep):
            break
        keep[row] = False
        texts = (c.texts[c.codes[row]] or f"{c.values[row]:.12g}" for c in columns)
        text = next((text for text in texts if text != "nan"), "")
        notes.append(say("reading.left_out_below", row=rows[row], text=quoted(text)))
        yield
    return keep, notes
