"""What a run remembers of a table: which file, how to read it, and how rows become inputs.

A choice that is None is guessed, and comes back filled in.
"""

from typing import Annotated, Literal

from pydantic import Field

from ..schema import Count, Schema

Role = Literal["feature", "target", "ignored"]
Task = Literal["classification", "regression"]
Separator = Literal["tab", "semicolon", "bar", "comma", "spaces", "aligned"]
Mark = Literal[".", ","]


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
    counts as `fill`. A feature with two texts lists only one, as the other would add nothing.
    """

    kind: Literal["category"] = "category"
    column: Count
    name: str
    fill: str
    categories: list[str] = Field(min_length=1)
    aliases: dict[str, str] = Field(default_factory=dict)


Step = Annotated[NumberColumn | CategoryColumn, Field(discriminator="kind")]


class Recipe(Schema):
    """The preprocessing, learned from the training rows. `features` are in file order.

    A number target is in its own units again as output × scale + center. `learned_for` is a
    digest of the file, the choices and the split: when one changes, the recipe is learned again.
    """

    features: list[Step] = Field(min_length=1)
    target: Step
    image: list[Count] | None = Field(default=None, min_length=2, max_length=2)
    learned_for: str = Field(max_length=64)


class TableSpec(Schema):
    """`hash` is the SHA-256 of the file's bytes, and `roles` has one entry for each column."""

    hash: str = Field(pattern="^[0-9a-f]{64}$")
    name: str = Field(default="table", max_length=255)
    reading: Reading = Field(default_factory=Reading)
    roles: list[Role] | None = None
    task: Task | None = None
    recipe: Recipe | None = None
