"""The first guess at what each column is for, and at the task."""

import re

import numpy as np

from ...errors import Refusal
from ...limits import LIMITS
from ...schema import quoted
from ...spec.table import Role, Task
from .cells import spell
from .columns import Column


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(text.split())


IDS = vocabulary("id ids identifier uuid guid 编号 序号 学号 番号 번호 номер")
SERIALS = vocabulary("# index idx no nr num number serial row rowname rownames obs key code ticket")
OWNERS = re.compile(
    r"(user|cust(omer)?|client|member|patient|subject|participant|individual|person|passenger"
    r"|student|emp(loyee)?|account|order|store|product|item|movie)(id|no|nr|num|number|#)?"
)
CONTACTS = vocabulary("zip zipcode postcode phone telephone email url ssn isbn")
NAMES = vocabulary("name surname firstname lastname nom nombre nome 姓名 名称")
DATES = vocabulary("date datetime timestamp datum fecha 日期")
YEARS = vocabulary("year yr jahr année año ano 年 年份 год")
CLASSES = vocabulary("class classe clase klasse label labels digit 类别 标签 分类 класс")
TARGETS = CLASSES | vocabulary("target outcome y 目标")
OUTCOMES = vocabulary(
    "species variety survived diagnosis churn exited attrition default fraud spam purchased "
    "quality price saleprice medv mpg charges sales response result"
)
AMOUNTS = vocabulary("salary value")
SERIES = re.compile(r"(y|target|label|output)[ _]?\d+", re.IGNORECASE)


def words(column: Column) -> list[str]:
    """ "PassengerId" and "passenger_id" both give passenger, id."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column.name if column.named else "")
    return re.findall(r"[^\W_]+|#", name.lower()) or [""]


def is_serial(column: Column, position: int) -> bool:
    """Whether whole numbers label the rows rather than measure something."""
    values, name = column.present, words(column)
    count = len(values)
    if not column.whole or count < 3 or len(np.unique(values[:500])) < 0.85 * min(count, 500):
        return False
    ordered = np.sort(values)
    distinct = 1 + np.count_nonzero(np.diff(ordered))
    if distinct < 0.85 * count:
        return False
    called_so = name[-1] in SERIALS or name[0] == "unnamed" or name[-1].endswith("id")
    nameless_first = position == 0 and not column.named
    rising = bool((values == ordered).all())
    # Among a few rows, amounts too are all different.
    if called_so and (rising or count >= 20) and (distinct == count or ordered[0] >= 1000):
        return True
    if nameless_first and count >= 20 and ordered[count // 2] >= 100_000:
        return True
    if distinct < count:
        return False
    dense = ordered[-1] < ordered[0] + (1.5 * count if rising and position == 0 else count)
    starts_like_one = ordered[0] in (0, 1) or ordered[0] >= 100 or nameless_first
    return bool(dense and starts_like_one and count >= (5 if rising else 20))


def is_calendar(column: Column) -> bool:
    name = words(column)
    if column.kind == "date":
        return True
    if DATES.intersection(name):
        return column.distinct > 2 if column.kind == "text" else bool(column.present.min() >= 1000)
    if name[-1] in YEARS and len(name) == 1 and column.whole:
        return bool(column.present.min() >= 1000 and column.present.max() <= 2200)
    return False


def unfit(column: Column, position: int) -> str | None:
    """Why the column makes a poor feature, if it does."""
    name, count = words(column), len(column.present)
    if column.kind == "empty":
        return "empty"
    if is_calendar(column):
        return "a date"
    could_be_id = column.whole or column.kind == "text"
    if could_be_id and (IDS & {name[0], name[-1]} or name[-1] in CONTACTS or name[0] == "zip"):
        return "an id"
    owner = OWNERS.fullmatch("".join(name)) if column.whole else None
    if is_serial(column, position) or (owner and (owner[4] or column.few_values(12) is None)):
        return "an id"
    if column.kind == "text":
        all_differ = column.distinct == count and count >= 4
        if name[-1] in NAMES and column.distinct > min(20, count / 4):
            return "a name"
        if all_differ or column.distinct > min(100, max(10, count / 2)):
            return f"{column.distinct:,} different texts"
        if column.distinct == 1:
            return "always the same"
    if count < len(column.values) / (20 if column.named else 4):
        return "nearly empty"
    return None


def has_classes(column: Column) -> bool:
    """Whether the values look like a few codes rather than amounts."""
    if column.kind != "number":
        return True
    called_so = bool(CLASSES.intersection(words(column)))
    values = column.few_values(100 if called_so else 12)
    if values is None or len(values) < 2:
        return False
    if len(values) == 2 or (called_so and column.whole):
        return len(values) < len(column.present)
    close = values[-1] < values[0] + 2 * len(values)
    return bool(column.whole and close and len(column.present) >= 2 * len(values))


def varies(column: Column) -> bool:
    return column.kind != "empty" and column.few_values(1) is None


def guess_target(columns: list[Column], reasons: list[str | None]) -> int:
    """A column that is named like a target, else an end column that holds classes."""
    fit = [index for index, reason in enumerate(reasons) if reason is None]
    fit = fit or [index for index, column in enumerate(columns) if column.kind != "empty"] or [0]
    first, last = columns[fit[0]], columns[fit[-1]]
    ends_in_yes_or_no = last.few_values(2) is not None
    for names in (TARGETS, OUTCOMES, () if ends_in_yes_or_no else AMOUNTS):
        for whole_name in (True, False):
            for index in reversed(fit):
                name = words(columns[index])
                matches = len(name) == 1 if whole_name else name[-1] != "y"
                if matches and name[-1] in names and is_plausible(columns, index, fit):
                    return index
    could_be_first = varies(first) and has_classes(first)
    could_be_first &= is_in_blocks(first) or not first.named or not varies(last)
    # A table is seldom published with many of its answers missing.
    last_has_gaps = last.missing > len(last.values) / 10 and not first.missing
    if could_be_first and (last_has_gaps or not (varies(last) and has_classes(last))):
        return fit[0]
    return next((index for index in reversed(fit) if varies(columns[index])), fit[-1])


def is_in_blocks(column: Column) -> bool:
    """Whether the rows are grouped by a few values, each of which comes in one run."""
    values, few = column.present, column.few_values(12)
    runs = 1 + np.count_nonzero(values[1:] != values[:-1])
    return few is not None and runs == len(few) and len(values) > 48


def is_plausible(columns: list[Column], index: int, fit: list[int]) -> bool:
    """A "y" between "x" and something else is a coordinate."""
    after_x = index > 0 and words(columns[index - 1]) == ["x"]
    is_coordinate = words(columns[index]) == ["y"] and after_x and index != fit[-1]
    return varies(columns[index]) and not is_coordinate


def find_column(columns: list[Column], wanted: str) -> int:
    """A header name, or else a position counted from 1."""
    names = [column.name for column in columns]
    if wanted in names:
        return names.index(wanted)
    loose = ["".join(words(column)) for column in columns]
    key = "".join(re.findall(r"[^\W_]+|#", wanted.lower()))
    if key and loose.count(key) == 1:
        return loose.index(key)
    if wanted.isdecimal() and len(wanted) < 9 and 1 <= int(wanted) <= len(columns):
        return int(wanted) - 1
    listed = ", ".join(map(quoted, names[:20])) + (", …" if len(names) > 20 else "")
    raise Refusal(
        "table_target",
        f"There is no column {quoted(wanted)}. "
        f"Give a position from 1 to {len(names)}, or one of {listed}.",
    )


def reasons_for(columns: list[Column], target: int | None) -> list[str | None]:
    """For each column, why it is better ignored, or None."""
    reasons = [unfit(column, position) for position, column in enumerate(columns)]
    if sum(reason is None for reason in reasons) < 2:
        # In a table of x and y, x may well count 1, 2, 3.
        for index, column in enumerate(columns):
            if column.whole and not IDS.intersection(words(column)):
                reasons[index] = None
    if target is not None and (series := SERIES.fullmatch(columns[target].name)):
        for index, column in enumerate(columns):
            if (other := SERIES.fullmatch(column.name)) and other[1] == series[1]:
                reasons[index] = "another target"
    return reasons


def guess_roles(columns: list[Column], target: int | None = None) -> list[Role]:
    if target is None:
        target = guess_target(columns, reasons_for(columns, None))
    roles: list[Role] = ["ignored" if why else "feature" for why in reasons_for(columns, target)]
    roles[target] = "target"
    return roles


def guess_task(target: Column) -> Task:
    return "classification" if has_classes(target) else "regression"


def classes_of(target: Column) -> tuple[list[str], np.ndarray]:
    """The sorted class names, and the value that stands for each in the column."""
    values = target.few_values(LIMITS.classes)
    if values is None:
        cure = "regression" if target.kind == "number" else "another target"
        raise Refusal(
            "table_target",
            f"{quoted(target.name)} has more than {LIMITS.classes:,} different values, "
            f"which is too many classes. Choose {cure}.",
        )
    if target.kind == "number":
        return [spell(value) for value in values.tolist()], values
    return target.levels, values
