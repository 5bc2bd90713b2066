"""The first guess at what each column is for, and at the task."""

import re

import numpy as np

from nncore.messages import say

from ...spec.table import Role, Task
from .columns import Column
from .pixels import holds_pictures, is_pixel


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(text.split())


# A name never rules a column out. It only lowers what its values must show.
LABELS = re.compile(
    r"(user|cust(omer)?|client|member|patient|subject|participant|person|passenger|student"
    r"|emp(loyee)?|account|order|store|product|item|movie)(id|no|nr|num|number|#)?"
    r"|ids?|identifier|[gu]uid|zip(code)?|postcode|(tele)?phone|ssn|isbn|(sur|first|last)?name"
    r"|nom(e|bre)?|date(time)?|timestamp|datum|fecha|编号|序号|学号|番号|번호|номер|姓名|名称|日期"
)
SERIALS = vocabulary("# index idx no nr num number serial row rowname rownames obs key code ticket")
CLASSES = vocabulary("class classe clase klasse label labels digit 类别 标签 分类 класс")
TARGETS = vocabulary("target outcome label y 目标 标签")
OUTCOMES = CLASSES | vocabulary(
    "species variety survived diagnosis churn exited attrition default fraud spam purchased "
    "quality price saleprice medv mpg charges sales response result"
)
AMOUNTS = vocabulary("salary value")
SERIES = re.compile(r"(y|target|label|output)[ _]?\d+", re.IGNORECASE)
DAY = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])")
ROWS_JUDGED = 2000


def words(column: Column) -> list[str]:
    """ "PassengerId" and "passenger_id" both give passenger, id."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column.name if column.named else "")
    return re.findall(r"[^\W_]+|#", name.lower()) or [""]


def is_serial(column: Column, position: int) -> bool:
    """Whether whole numbers label the rows rather than measure something. Years measure time."""
    values, count = column.present, len(column.present)
    if not column.whole or count < 3 or len(np.unique(values[:500])) < 0.85 * min(count, 500):
        return False
    low, high, rising = values.min(), values.max(), bool((values[1:] >= values[:-1]).all())
    nameless_first = position == 0 and not column.named
    hinted = words(column)[-1] in SERIALS or words(column)[0] == "unnamed"
    hinted |= nameless_first and float(np.median(values)) >= 100_000
    if hinted and (rising or count >= 20):  # Among a few rows, amounts too are all different.
        return len(np.unique(values)) >= (0.85 if low >= 1000 else 1) * count
    dense = count - 1 <= high - low < (1.5 * count if rising and position == 0 else count)
    like_one = low in (0, 1) or nameless_first or (low >= 100 and not 1700 <= low < high <= 2100)
    return bool(dense and like_one and len(np.unique(values)) == count >= (5 if rising else 20))


def has_too_many_labels(column: Column) -> bool:
    """Whether texts, or whole numbers that are named as labels, repeat too seldom to learn from."""
    name, count = words(column), len(column.present)
    labelled = LABELS.fullmatch(name[-1]) or LABELS.fullmatch("".join(name)) or name[0] == "id"
    if column.kind != "text" and not (labelled and column.whole):
        return False
    most = min(100, max(12, count // (4 if labelled else 2)), max(3, count - 1))
    return column.few_values(most) is None


def unfit(column: Column, position: int) -> str | None:
    """Why the column makes a poor feature, if it does."""
    if column.kind == "empty":
        return say("tables.reason_empty")
    as_days = column.whole and all(DAY.fullmatch(f"{day:.0f}") for day in column.present[:200])
    if column.kind == "date" or as_days:
        return say("tables.reason_date")
    if is_serial(column, position) or has_too_many_labels(column):
        count = column.distinct
        return say("tables.reason_texts", count=count) if count else say("tables.reason_id")
    if column.distinct == 1 and not column.missing:
        return say("tables.reason_constant")
    share = 1 / 4 if not column.named else 1 / 20 if column.kind == "number" else 1 / 100
    return say("tables.reason_sparse") if len(column.present) < share * len(column.values) else None


def renames(column: Column, target: Column) -> bool:
    """Whether it is the target again: the same classes by other names, or in other units."""
    stride = len(target.values) // ROWS_JUDGED + 1
    pairs = np.column_stack([column.values[::stride], target.values[::stride]])
    pairs = pairs[~np.isnan(pairs).any(axis=1)]
    ours, theirs = (len(np.unique(each)) for each in pairs.T)
    if len(pairs) < 10 or min(ours, theirs) < 2:
        return False
    if ours == theirs == len(np.unique(pairs[:, 0] + 1j * pairs[:, 1])) <= len(pairs) / 3:
        # The rows that were passed over may hold a rare exception, which a renaming has none of.
        both = column.values + 1j * target.values
        both = np.unique(both[~np.isnan(both)])
        return len(both) == len(np.unique(both.real)) == len(np.unique(both.imag))
    amounts = column.kind == target.kind == "number" and min(ours, theirs) > 2
    return amounts and bool(abs(np.corrcoef((pairs / abs(pairs).max(axis=0)).T)[0, 1]) > 0.99999)


def has_classes(column: Column) -> bool:
    """Whether the values look like a few codes rather than amounts."""
    if column.kind != "number":
        return True
    called_so = words(column)[-1] in CLASSES
    values = column.few_values(100 if called_so else 12)
    if values is None or len(values) < 2:
        return False
    if len(values) == 2 or (called_so and column.whole):
        return len(values) < len(column.present)
    close = values[-1] < values[0] + 2 * len(values)
    return bool(column.whole and close and len(column.present) >= 2 * len(values))


def guess_target(columns: list[Column]) -> tuple[int, bool]:
    """A column that is named like a target, else an end column; and whether that is plain."""
    if holds_pictures(columns):
        return 0, True
    reasons = reasons_for(columns, None)
    fit = [i for i, each in enumerate(columns) if not reasons[i] and each.few_values(1) is None]
    fit = fit or [i for i, column in enumerate(columns) if column.kind != "empty"] or [0]
    first, last = columns[fit[0]], columns[fit[-1]]
    names = {i: words(columns[i]) for i in [fit[-1], fit[0], *reversed(fit)]}
    # A "y" between "x" and something else is a coordinate.
    whole = {i: "".join(name) for i, name in names.items()}
    whole = {i: n for i, n in whole.items() if n != "y" or whole.get(i - 1) != "x" or i == fit[-1]}
    endings = (TARGETS - {"y"}) | OUTCOMES | (AMOUNTS if last.few_values(2) is None else set())
    called = [i for i in whole if whole[i] in TARGETS]
    called += [i for i in whole if whole[i] in OUTCOMES - TARGETS]
    if called:
        name, alone = whole[called[0]], len(called) == 1
        return called[0], name == "target" or (alone and name in TARGETS | CLASSES)
    if hinted := [i for i, name in names.items() if name[-1] in endings]:
        return hinted[0], False
    # A table is seldom published with many of its answers missing, or nearly all alike.
    gappy = last.missing > len(last.values) / 10 and not first.missing
    poor = gappy or not has_classes(last) or (np.mean(last.present == 0) > 0.5 and len(fit) > 60)
    leads = has_classes(first) and (is_in_blocks(first) or not first.named or len(fit) > 60)
    return fit[0] if leads and poor else fit[-1], False


def is_in_blocks(column: Column) -> bool:
    """Whether the rows are grouped by a few values, each of which comes in one run."""
    values, few = column.present, column.few_values(12)
    runs = 1 + np.count_nonzero(values[1:] != values[:-1])
    return few is not None and runs == len(few) and len(values) > 48


def reasons_for(columns: list[Column], target: int | None) -> list[str | None]:
    """For each column, why it is better ignored, or None."""
    if holds_pictures(columns):
        return [None if is_pixel(each) else say("tables.reason_no_pixel") for each in columns]
    reasons = [unfit(column, position) for position, column in enumerate(columns)]
    if sum(reason is None for reason in reasons) < 2:
        # In a table of x and y, x may well count 1, 2, 3.
        counts = [each.whole and not LABELS.fullmatch(words(each)[-1]) for each in columns]
        reasons = [None if kept else why for kept, why in zip(counts, reasons, strict=True)]
    features = [index for index, why in enumerate(reasons) if not why and index != target]
    # A lone feature that gives the target is the lesson, as in a table of °C and °F.
    if target is not None and len(features) > 1:
        series = SERIES.fullmatch(columns[target].name)
        for index in features:
            other = SERIES.fullmatch(columns[index].name)
            if series and other and other[1] == series[1]:
                reasons[index] = say("tables.reason_other_target")
            elif renames(columns[index], columns[target]):
                reasons[index] = say("tables.reason_renames")
    return reasons


def guess_roles(columns: list[Column], target: int) -> list[Role]:
    roles: list[Role] = ["ignored" if why else "feature" for why in reasons_for(columns, target)]
    roles[target] = "target"
    return roles


def guess_task(target: Column) -> Task:
    return "classification" if has_classes(target) else "regression"
