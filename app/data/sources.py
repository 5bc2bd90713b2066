"""From a spec's `data` to a `Dataset`, with the keys that were left open filled in."""

from functools import cache, partial

import numpy as np

from nncore import DATASETS, load_data
from nncore.arrays import Array, Indices
from nncore.datasets import DataSource, Points, split_rows
from nncore.features import FEATURES, with_features
from nncore.messages import LANGUAGE, say
from nncore.targets import one_hot

from ..errors import Refusal, bad_setting
from ..limits import LIMITS
from ..schema import setting_at
from ..spec import DataSpec
from ..spec.text import TEXT_SETS
from ..wire import to_json
from .cache import Cache
from .dataset import Dataset, Split
from .tables.source import load_table
from .text.sets import text_set
from .user_source import user_source

MOST_GENERATED_CLASSES = 6
BYTES_PER_POINT = 300  # A painted one is also held as a list, and as text in the cache's keys.
LARGEST_INPUT = 1e150  # Its square is still finite, so distances can be measured.
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
CACHE = Cache(LIMITS.data_cache_bytes)


def load(spec: DataSpec) -> tuple[DataSpec, Dataset]:
    check_keys_apply(spec)
    if spec.name == "inline":
        return inline(spec)
    if spec.name == "table":
        if spec.table is None:
            raise bad_setting("data.table", say("data.table_missing"))
        table, data = load_table(spec.table, spec.test_share, spec.seed)
        return spec.model_copy(update={"table": table}), data
    if spec.name == "own":
        return spec, user_source().dataset(spec)
    return cached_built_in(spec)


def invalid(message: str) -> Refusal:
    return Refusal("invalid", message)


def check_keys_apply(spec: DataSpec) -> None:
    """A key that would be ignored is refused, so that nobody believes that it took effect."""
    generated = spec.name in DATASETS and DATASETS[spec.name].noise is not None
    has_lines = spec.name in TEXT_SETS and spec.name != "sorting"
    stray = {
        "text": spec.text is not None and spec.name != "text",
        "by": spec.by is not None and not has_lines,
        "window": spec.window is not None and not has_lines,
        "context": spec.context is not None and not has_lines,
        "classes": spec.classes is not None and spec.name in TEXT_SETS,
        "x": spec.x is not None and spec.name != "inline",
        "t": spec.t is not None and spec.name != "inline",
        "table": spec.table is not None and spec.name != "table",
        "features": bool(spec.features) and not generated,
        "points": bool(spec.points) and not generated,
        "noise": bool(spec.noise) and not generated,
    }
    for key, is_stray in stray.items():
        if is_stray:
            message = say("data.stray_key", key=f"data.{key}", data=repr(spec.name))
            setting = setting_at(["data", key])
            plain = setting and say("data.stray_setting", setting=setting, data=repr(spec.name))
            raise Refusal("invalid", message, plain=plain or "")


def numbered(symbol: str, count: int) -> list[str]:
    return [symbol + str(i + 1).translate(SUBSCRIPTS) for i in range(count)]


def class_names(count: int) -> list[str]:
    return [say("data.class_name", number=k) for k in range(count)]


def class_rows(labels: Array | Indices, classes: int, key: str) -> Array:
    try:
        return one_hot(labels, classes)
    except ValueError as error:
        raise bad_setting(f"data.{key}", str(error)) from None


def divide(spec: DataSpec, x: Array, t: Array, classified: bool) -> tuple[Split, Split]:
    labels = t.argmax(axis=1) if classified else None
    train, test = split_rows(len(x), spec.test_share, spec.seed, labels)
    return Split(x[train], t[train]), Split(x[test], t[test])


def inline(spec: DataSpec) -> tuple[DataSpec, Dataset]:
    x, t = spec.x, spec.t
    if x is None or t is None or x.ndim != 2 or t.ndim > 2 or not x.size or not t.size:
        raise invalid(say("data.inline_incomplete"))
    if len(x) != len(t):
        raise invalid(say("data.inline_row_counts", inputs=len(x), targets=len(t)))
    if max(np.abs(x).max(), np.abs(t).max()) > LARGEST_INPUT:
        raise invalid(say("data.number_too_large", most=f"{LARGEST_INPUT:g}"))
    classified = t.ndim == 1
    outputs = (spec.classes or max(int(t.max()), 0) + 1) if classified else t.shape[1]
    if classified and outputs > LIMITS.classes:
        raise invalid(say("data.label_too_large", label=f"{t.max():g}", most=LIMITS.classes))
    if (columns := max(x.shape[1], outputs)) > LIMITS.table_columns:
        raise invalid(say("data.too_many_columns", columns=columns, most=LIMITS.table_columns))
    if x.size + len(x) * outputs > LIMITS.inline_cells:
        raise invalid(say("data.inline_too_large", most=LIMITS.inline_cells))
    train, test = divide(spec, x, class_rows(t, outputs, "t") if classified else t, classified)
    data = Dataset(
        train,
        test,
        "classification" if classified else "regression",
        numbered("x", x.shape[1]),
        class_names(outputs) if classified else numbered("t", outputs),
    )
    return spec.model_copy(update={"size": min(len(x), LIMITS.points)}), data


def classes_for(spec: DataSpec, source: DataSource) -> int | None:
    if spec.classes in (None, source.classes):
        return source.classes
    if source.any_classes and spec.classes and 2 <= spec.classes <= MOST_GENERATED_CLASSES:
        return spec.classes
    if source.any_classes:
        fault = say(
            "data.classes_out_of_range",
            data=spec.name,
            most=MOST_GENERATED_CLASSES,
            asked=spec.classes,
        )
    elif source.classes:
        fault = say(
            "data.classes_fixed", data=spec.name, classes=source.classes, asked=spec.classes
        )
    else:
        fault = say("data.classes_absent", data=spec.name)
    raise bad_setting("data.classes", fault)


def with_painted(train: Split, points: list[list[float]], classes: int | None) -> Split:
    if not points:
        return train
    width = train.x.shape[1]
    if any(len(point) != width + 1 for point in points):
        raise bad_setting("data.points", say("data.painted_point_size", count=width))
    painted = np.array(points).reshape(-1, width + 1)
    t = class_rows(painted[:, -1], classes, "points") if classes else painted[:, -1:]
    return Split(np.concatenate([train.x, painted[:, :-1]]), np.concatenate([train.t, t]))


def cached_built_in(spec: DataSpec) -> tuple[DataSpec, Dataset]:
    key, language = to_json(spec), LANGUAGE.get()
    found: tuple[DataSpec, Dataset] | None = CACHE.get((key, language))
    if found is None:
        make = text_set if spec.name in TEXT_SETS else built_in
        filled, data = found = make(spec.model_copy(deep=True))
        size = sum(split.x.nbytes + split.t.nbytes for split in (data.train, data.test))
        CACHE.put(
            (to_json(filled), language),
            found,
            size + 2 * len(key) + BYTES_PER_POINT * len(spec.points),
            asked_as=(key, language),
        )
    return found


@cache
def real_set(name: str) -> Points:
    """No seed changes it, so every run shares one copy."""
    return load_data(name)


def built_in(spec: DataSpec) -> tuple[DataSpec, Dataset]:
    source = DATASETS[spec.name]
    classes = classes_for(spec, source)
    noise = source.noise if spec.noise is None else spec.noise
    if generated := source.noise is not None:
        x, raw = load_data(spec.name, spec.size, classes=classes, noise=noise, seed=spec.seed)
    else:
        x, raw = real_set(spec.name)
    t = one_hot(raw, classes) if classes else raw.astype(float)
    if source.test_rows and spec.test_share == DataSpec().test_share:
        first = len(x) - source.test_rows
        train, test = Split(x[:first], t[:first]), Split(x[first:], t[first:])
    else:
        train, test = divide(spec, x, t, classified=bool(classes))
    train = with_painted(train, spec.points, classes)
    if not len(train):
        raise bad_setting("data.size", say("data.nothing_to_train_on"))

    coordinates = x.shape[1]
    for name in spec.features:
        if FEATURES[name].coordinates > coordinates:
            raise bad_setting(
                "data.features", say("data.feature_needs_two_inputs", data=spec.name, feature=name)
            )
    expand = partial(with_features, names=spec.features)
    names = list(source.input_names) or numbered("x", coordinates)
    data = Dataset(
        Split(expand(train.x), train.t),
        Split(expand(test.x), test.t),
        "classification" if classes else "regression",
        names + [FEATURES[name].label for name in spec.features],
        list(source.class_names) or (class_names(classes) if classes else ["t"]),
        source.image,
        coordinates,
        expand,
        max(1.1, 1.04 * float(np.abs(x).max(initial=0))) if generated else None,
    )
    return spec.model_copy(update={"size": len(x), "noise": noise, "classes": classes}), data
