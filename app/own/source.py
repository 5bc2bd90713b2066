"""The data and the network of a model that was loaded by `show`."""

from nncore import Network

from ..dataset import Dataset
from ..errors import Refusal
from ..spec import DataSpec, Spec

NO_MODEL = Refusal("no_model", "No model is loaded. Start the lab with backprop-lab show.")


def own_data(spec: DataSpec) -> Dataset:
    raise NO_MODEL


def own_network(spec: Spec) -> Network:
    raise NO_MODEL
