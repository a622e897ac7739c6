"""All the settings of one study."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from alloyflow.compute.spec import ComputeSpec
from alloyflow.design.spec import DesignSpec, OptimizerSpec
from alloyflow.learn.spec import LearnSpec
from alloyflow.paper import PaperSpec
from alloyflow.schema import Spec, as_several
from alloyflow.tables.spec import DatasetSpec

FigureFormats = Annotated[
    tuple[Literal["png", "svg", "pdf"], ...],
    BeforeValidator(as_several),
]


class FiguresSpec(Spec):
    formats: FigureFormats = Field(default=("png",), description="PNG is always written.")
    band: float | None = Field(
        default=None, gt=0, lt=1, description="The parity plots' error band: 0.2 is ±20%."
    )


class TrackingSpec(Spec):
    # Kept out of the repr because it may hold a password.
    uri: str | None = Field(
        default=None, repr=False, description="An MLflow server; by default SQLite in mlruns/."
    )
    experiment: str = Field(default="alloyflow", min_length=1, description="The MLflow experiment.")


class StudySpec(LearnSpec):
    name: str = Field(
        default="", description="Names the run; by default the experiment's or the table's name."
    )
    description: str = ""
    dataset: DatasetSpec = Field(default_factory=DatasetSpec)
    design: DesignSpec = Field(default_factory=DesignSpec)
    optimizer: OptimizerSpec = Field(default_factory=OptimizerSpec)
    compute: ComputeSpec = Field(default_factory=ComputeSpec)
    tracking: TrackingSpec = Field(default_factory=TrackingSpec)
    output: str | None = Field(
        default=None, description="The run's folder; by default a new one under outputs/."
    )
    paper: PaperSpec | None = None
    figures: FiguresSpec = Field(default_factory=FiguresSpec)
    explain: bool = True
    report: bool = True
    cache: bool = True
    audit: bool = True
    budget: str = "full"
