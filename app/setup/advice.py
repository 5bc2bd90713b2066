"""What follows from a change to the data or the network, so that the new run can learn."""

from bisect import bisect_left

from typing_extensions import TypedDict

from nncore import DATASETS
from nncore.messages import say

from ..data.sources import load
from ..engine.first_weights import ends_of, suited_init
from ..engine.outline import Ends, fitted_to_tokens, outline_of
from ..errors import Refusal
from ..limits import LIMITS
from ..spec import DataSpec, NetSpec, Spec, nested
from ..spec.reshaping import Layer, fitted, widths_of, with_widths
from ..spec.text import TEXT_SETS
from .examples import DIGIT_READER, EXAMPLES
from .listed import SHAPE, Settings, Wishes, granted, settings_for, wanted_layers

# The sets that the default network learns poorly, and what they get instead.
NETWORKS: dict[str, Settings] = {
    "bumps": {"net.hidden": [8], "net.activation": "tanh"},
    "curve": {"net.hidden": [8], "net.activation": "tanh"},
    "iris": {"net.hidden": [8]},
    "digits": {"net.hidden": [16], "net.activation": "tanh"},
    "mnist": {"net.layers": DIGIT_READER},
}
READERS = {
    predicts: EXAMPLES[name]["net"]["layers"]
    for predicts, name in {"next": "names-lstm", "middle": "word2vec", "answer": "sort-gpt"}.items()
}


class Advice(TypedDict):
    settings: Settings
    notes: list[str]
    """A sentence for each thing that had to change too."""


def advise(before: Settings, wanted: Settings, present: Ends, wishes: Wishes) -> Advice:
    """The whole set-up, for a user who had chosen `before` and has now chosen `wanted`.

    `present` is for data that isn't built in.
    """
    name = spec_of(wanted).data.name
    earlier = spec_of(before).data.name
    if (name in DATASETS and earlier not in DATASETS) or (name in TEXT_SETS and name != earlier):
        # The other settings were for that data.
        changed = {path: value for path, value in wanted.items() if before.get(path) != value}
        before = own_rate(before)
        wanted = before | changed
    old, settings, notes = spec_of(before), dict(wanted), []

    untouched = shape_of(old.net) == shape_of(spec_of(wanted).net) == usual_shape(old.data.name)
    if name != old.data.name and (untouched or cannot_slide(spec_of(wanted), present)):
        settings = without(settings, *SHAPE) | NETWORKS.get(name, {})
        if (name in NETWORKS or not untouched) and usual_shape(name) != shape_of(old.net):
            notes.append(say("advice.suited_network"))

    spec = spec_of(settings)
    ends = ends_for(spec.data, present)
    if ends.predicts and (spec.net.layers is None or predicts_anew(old, spec, ends)):
        settings = without(settings, *SHAPE) | {"net.layers": READERS[ends.predicts]}
        spec, notes = spec_of(settings), [say("advice.suited_network")]
    if spec.net.layers is not None or wishes != Wishes():
        layers, added = granted(wanted_layers(spec.net, settings), wishes)
        settings = without(settings, *SHAPE) | settings_for(
            fitted(layers, ends.shape_for(spec.net)[0])
        )
        spec = spec_of(settings)
        notes += added
        if spec.net.hidden != widths_of(layers):
            notes.append(say("advice.fitted_to_shortcut"))
    if spec.net.hidden and fault_of(spec.net, ends) == "too_large":
        layers = narrowed(spec.net, ends)
        hidden = widths_of(layers)
        settings |= {"net.layers": layers} if spec.net.layers else {"net.hidden": hidden}
        spec = spec_of(settings)
        notes.append(say("advice.narrowed", width=max(hidden), limit=LIMITS.parameters))

    # First weights follow the network, unless the user has chosen some against the advice.
    chosen, init = wanted.get("net.init"), suited_init(spec.net, ends)
    follows = not chosen or chosen == suited_init(old.net, ends_for(old.data, present)) == "he"
    if follows and not ends.predicts and init != (chosen or NetSpec().init):
        settings = settings | {"net.init": init} if init == "he" else without(settings, "net.init")
        notes.append(say(f"advice.init_now_{init}"))
    return Advice(settings=settings, notes=notes)


def cannot_slide(spec: Spec, present: Ends) -> bool:
    """Whether its windows don't fit its data."""
    return spec.net.takes_maps and fault_of(spec.net, ends_for(spec.data, present)) == "invalid"


def predicts_anew(old: Spec, spec: Spec, ends: Ends) -> bool:
    """Whether a change to the text has left its layers with targets that they don't fit."""
    return old.data != spec.data and fault_of(spec.net, ends) == "invalid"


def spec_of(settings: Settings) -> Spec:
    return Spec.read(nested(settings))


def without(settings: Settings, *paths: str) -> Settings:
    return {path: value for path, value in settings.items() if path not in paths}


def own_rate(settings: Settings) -> Settings:
    """A rate that the user gave a table, with the optimiser that it was meant for."""
    if settings.get("data.name") != "table" or "train.lr" not in settings:
        return {}
    return {path: settings[path] for path in ("train.lr", "train.optimizer") if path in settings}


def shape_of(net: NetSpec) -> object:
    return net.hidden, net.activation, net.layers


def usual_shape(name: str) -> object:
    return shape_of(spec_of(NETWORKS.get(name, {})).net)


def ends_for(data: DataSpec, present: Ends) -> Ends:
    """A built-in set is measured as it comes, so that painting or a new draw changes no advice."""
    if data.name in TEXT_SETS:
        return ends_of(load(data)[1])
    if data.name not in DATASETS:
        return present
    usual = ends_of(load(DataSpec(name=data.name))[1])
    inputs = usual.inputs + len(data.features)
    return usual.model_copy(update={"inputs": inputs, "outputs": data.classes or usual.outputs})


def fault_of(net: NetSpec, ends: Ends) -> str | None:
    """`too_large` if it has more parameters than the limit, or `invalid` if a layer misfits."""
    try:
        outline = outline_of(fitted_to_tokens(net, ends), ends)
    except Refusal as refusal:
        return refusal.code
    return "too_large" if outline.parameters > LIMITS.parameters else None


def narrowed(net: NetSpec, ends: Ends) -> list[Layer]:
    """The widest layers are narrowed until the network fits the limit."""

    def held_to(most: int) -> list[Layer]:
        widths = [min(each, most) for each in net.hidden]
        return fitted(with_widths(net.listed, widths, []), ends.shape_for(net)[0])

    def too_large(most: int) -> bool:
        return fault_of(NetSpec.read({"layers": held_to(most)}), ends) == "too_large"

    return held_to(1 + bisect_left(range(2, max(net.hidden) + 1), True, key=too_large))
