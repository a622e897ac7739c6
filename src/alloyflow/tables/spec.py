"""What the `dataset` group of a config may say."""

import codecs
from os import PathLike, fspath
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from alloyflow.schema import Spec, as_several
from alloyflow.tables.simulation_spec import SimulationSpec

Role = Literal["composition", "processing", "microstructure", "condition", "property", "label", "other"]


def _as_text(value: Any) -> Any:
    """YAML reads the code 1 or the header 600 as a number."""
    if isinstance(value, PathLike):
        return fspath(value)
    return str(value) if type(value) in (int, float) else value


def _codec(name: str) -> str:
    try:
        return codecs.lookup(name).name.removesuffix("-sig")
    except LookupError:
        raise ValueError(
            f"'{name}' is no encoding; usual ones are utf-8, cp1250, cp1251, gbk and cp932"
        ) from None


Text = Annotated[str, BeforeValidator(_as_text)]
Texts = Annotated[tuple[Text, ...], BeforeValidator(as_several)]


class Source(Spec):
    """Where a catalogue table comes from."""

    credit: str
    licence: str
    file: str
    """Its path under the folder named by ALLOYFLOW_DATA."""
    url: str
    sha256: str


class DatasetSpec(Spec):
    """A table and how to read it. Wherever a key takes a column, any of the column's names will do."""

    name: str | None = None
    description: str = ""
    label: Literal["user", "paper", "stand_in", "simulated", "public"] = "user"

    path: Texts = ()
    """One file, or several read as one table. It comes before `source` and `simulate`."""
    source: Source | None = None
    simulate: SimulationSpec | None = None
    test: Texts = ()
    test_where: str | None = None
    """The rows that meet this condition are the test table."""
    reusable: bool = False
    """With the user's own file in place of this table, pass over settings for columns that it lacks."""

    sheet: Annotated[int, Field(ge=0)] | str | None = None
    header: Annotated[int, Field(ge=0)] | tuple[Text, ...] | None = None
    """The header's row, counted from 0, or the names for a file that has none."""
    encoding: Annotated[str, AfterValidator(_codec)] | None = None
    decimal: Literal[".", ","] | None = None
    cells: dict[Text, float | None] = Field(default_factory=dict)
    """What a cell stands for in a column of numbers, such as {Transpassive: 1200, -999: null}."""
    below_limit: Literal["half", "limit", "zero", "blank"] = "half"
    """How to read `<0.002` in an input."""

    columns: dict[Text, Text] = Field(default_factory=dict)
    units: dict[Text, str] = Field(default_factory=dict)
    """By column. The key `elements` stands for every element column whose header gives none."""
    roles: dict[Text, Role] = Field(default_factory=dict)
    categories: dict[Text, dict[Text, Text]] = Field(default_factory=dict)
    """Columns that hold codes, each with the names of its codes where they are known."""
    balance: str | None = None
    blanks: dict[Text, float | str] = Field(default_factory=dict)
    """By column, or `elements` for all of them: a value, `unknown` or `impute`."""
    derive: dict[Text, Text] = Field(default_factory=dict)
    where: Texts = ()

    targets: Texts = ()
    features: Texts = ()
    ignore: Texts = ()
    group: Text | None = None
    same_alloy: Annotated[float, Field(ge=0, le=0.5)] = 0.025
    """Two analyses of x wt% agree within same_alloy × (x + √x). Zero asks for equal numbers."""
