"""What a run remembers of a table: which file, how to read it, and how rows become inputs.

A choice that is None is guessed, and comes back filled in.
"""

import base64
import hashlib
import math
import zlib
from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from nncore.arrays import Indices
from nncore.messages import say

from ..errors import Refusal
from ..schema import Count, Schema
from ..wire import to_json

GAP = ""  # The category of a missing cell.
MOST_DROPPED = 10_000

Role = Literal["feature", "target", "ignored"]
Task = Literal["classification", "regression"]
Separator = Literal["tab", "semicolon", "bar", "comma", "spaces", "aligned"]
Mark = Literal[".", ","]


def pack_rows(numbers: Indices) -> str:
    """A set of the file's rows, as a bit for each row, deflated and in base64."""
    bits = np.zeros(numbers.max(initial=0) + 1, bool)
    bits[numbers] = True
    return base64.b64encode(zlib.compress(np.packbits(bits).tobytes())).decode()


def are_among(numbers: Indices, text: str | None) -> NDArray[np.bool_]:
    """Which of these rows are in a set that `pack_rows` wrote."""
    size = int(numbers.max(initial=0)) // 8 + 1
    try:
        packed = zlib.decompressobj().decompress(base64.b64decode(text or ""), size)
    except (ValueError, zlib.error):
        raise Refusal("invalid", say("tables.damaged_rows")) from None
    return np.unpackbits(np.frombuffer(packed.ljust(size, b"\0"), np.uint8))[numbers].astype(bool)


class Reading(Schema):
    """How bytes become columns. `header_row` counts from 1, and 0 means that there is none."""

    encoding: str | None = Field(default=None, max_length=40)
    sheet: str | None = Field(default=None, max_length=200)
    separator: Separator | None = None
    decimal: Mark | None = None
    header_row: Count | None = None


class NumberColumn(Schema):
    """One value, (cell − center) / scale. A missing cell counts as `fill`."""

    kind: Literal["number"] = "number"
    column: Count
    name: str
    fill: float
    center: float
    scale: float = Field(gt=0)
    decimal: Mark = "."
    """How the file writes this column's numbers."""


class CategoryColumn(Schema):
    """One value for each of `categories`: 1 where the cell is that text, else 0.

    A cell is stripped, then looked up in `aliases`, which mends other spellings. A missing cell
    counts as `fill`, which may be the empty text: then a gap is a category like any other.
    """

    kind: Literal["category"] = "category"
    column: Count
    name: str
    fill: str
    categories: list[str] = Field(min_length=1)
    aliases: dict[str, str] = Field(default_factory=dict)

    def slots(self, merged: dict[str, str]) -> dict[str, int]:
        """Each spelling's place in `categories`. `merged` has those that the reader now mends."""
        own = {text: slot for slot, text in enumerate(self.categories)}
        others = {old: own[new] for old, new in self.aliases.items() if new in own}
        return {merged[text]: own[text] for text in own if text in merged} | others | own


Step = Annotated[NumberColumn | CategoryColumn, Field(discriminator="kind")]


class Recipe(Schema):
    """The preprocessing, learned from the training rows. `features` are in file order.

    A number target is in its own units again as output × scale + center. `learned_for` is a
    digest of the file, the choices and the split: when one changes, the recipe is learned again.
    """

    features: list[Step] = Field(min_length=1)
    target: Step
    image: list[Count] | None = Field(default=None, min_length=2, max_length=3)
    """The rows and columns that the features are the pixels of, after any count of channels."""
    learned_for: str = Field(max_length=64)
    test_rows: str | None = None
    """As `pack_rows` writes them. Without them, each row is drawn by itself from the seed."""
    held_out_rows: str | None = None


class TableSpec(Schema):
    """`hash` is the SHA-256 of the file's bytes, and `roles` has one entry for each column."""

    hash: str = Field(pattern="^[0-9a-f]{64}$")
    name: str = Field(default="table", max_length=255)
    reading: Reading = Field(default_factory=Reading)
    roles: list[Role] | None = None
    task: Task | None = None
    dropped: list[Count] | None = Field(default=None, max_length=MOST_DROPPED)
    """Rows that the user left out, by their numbers in the file."""
    held_out_share: float | None = Field(default=None, ge=0, le=0.5)
    """The share of the training part that is kept back, to choose the best weights by."""
    recipe: Recipe | None = None

    @property
    def target(self) -> int:
        return (self.roles or []).index("target")

    @property
    def features(self) -> list[int]:
        return [index for index, role in enumerate(self.roles or []) if role == "feature"]

    def digest(self, test_share: float, seed: int) -> str:
        """Stands for everything that a recipe depends on."""
        given = [self.hash, self.reading, self.roles, self.task, float(test_share), seed]
        if self.dropped or self.held_out_share:
            given += [self.dropped or [], float(self.held_out_share or 0)]
        return hashlib.sha256(to_json(given)).hexdigest()[:16]

    def recipe_for(self, test_share: float, seed: int) -> Recipe | None:
        """The recipe, if it is one for these choices."""
        recipe = self.recipe
        if recipe is None or recipe.learned_for != self.digest(test_share, seed):
            return None
        steps, target = recipe.features, recipe.target
        fits = [step.column for step in steps] == self.features
        fits &= (self.roles or [])[target.column : target.column + 1] == ["target"]
        fits &= (target.kind == "number") == (self.task == "regression")
        if recipe.image:
            fits &= math.prod(recipe.image) == len(steps) and all(s.kind == "number" for s in steps)
        return recipe if fits else None
