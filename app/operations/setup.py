"""Setting a run up: from an address, from the sidebar, or from the user's own model."""

from typing import Any

from pydantic import Field
from typing_extensions import TypedDict

from ..data.user_source import UserModelStatus, user_source
from ..engine.outline import Ends
from ..limits import LIMITS
from ..schema import Schema
from ..setup import advice
from ..setup.choices import Choices, choices
from ..setup.examples import EXAMPLES, Example
from ..setup.listed import Wishes
from ..setup.shapes import Shapes, shapes_of_layers
from ..spec import NetSpec
from ..spec.address import read_link
from ..spec.layers import Layers
from ..storage.history import Settings
from .operation import EmptyRequest, Host


def offered(request: EmptyRequest, host: Host) -> Choices:
    """What the sidebar offers, with the defaults and the limits."""
    return choices()


class Examples(TypedDict):
    examples: dict[str, Example]


def examples(request: EmptyRequest, host: Host) -> Examples:
    """Specs that are ready to train, by name."""
    return {"examples": EXAMPLES}


class LinkRequest(Schema):
    fragment: str = Field(max_length=LIMITS.link_characters)


class LinkedSpec(TypedDict):
    spec: dict[str, dict[str, Any]]


def link(request: LinkRequest, host: Host) -> LinkedSpec:
    """The keys of the spec that an address sets."""
    return {"spec": read_link(request.fragment)}


class AdviseRequest(Schema):
    before: Settings
    wanted: Settings
    ends: Ends
    wishes: Wishes = Field(default_factory=Wishes)


def advise(request: AdviseRequest, host: Host) -> advice.Advice:
    """The settings that are wanted, with whatever else must change so that the run can learn."""
    return advice.advise(request.before, request.wanted, request.ends, request.wishes)


class ShapesRequest(Schema):
    layers: Layers
    ends: Ends


def shapes(request: ShapesRequest, host: Host) -> Shapes:
    """Each listed layer's output and weights, or the first that can't follow the one before."""
    return shapes_of_layers(NetSpec(layers=request.layers), request.ends)


def user_model(request: EmptyRequest, host: Host) -> UserModelStatus:
    """The model's name, what the lab supplied, the slips in its layers, and its file's version."""
    return user_source().status()
