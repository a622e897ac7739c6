"""The settings of the learning stage."""

from importlib.util import find_spec
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from alloyflow.errors import nearest_choice
from alloyflow.schema import Spec, as_several

Metric = Literal["mae", "rmse", "q2"]

Names = Annotated[tuple[str, ...], BeforeValidator(as_several)]

MOST_TRIALS = 10_000
_MODULE_OF_EXTRA = {"attention": "torch"}


class EstimatorSpec(Spec):
    """A scikit-learn estimator by its import path."""

    description: str = ""
    estimator: str | None = None
    params: dict[str, Any] = Field(default_factory=dict)
    quick: dict[str, Any] = Field(default_factory=dict, description="Parameters under `budget=quick`.")
    requires: Literal["attention"] | None = Field(
        default=None, description="The extra that must be installed."
    )

    def missing_extra(self) -> str | None:
        """The extra that this estimator needs and that is not installed."""
        if self.requires and find_spec(_MODULE_OF_EXTRA[self.requires]) is None:
            return self.requires
        return None


class ImputerSpec(EstimatorSpec):
    """With no estimator, blanks reach the model."""

    name: str = ""


MEDIAN = ImputerSpec(name="median", estimator="sklearn.impute.SimpleImputer", params={"strategy": "median"})


class SelectorSpec(EstimatorSpec):
    """With no estimator, every input is kept."""


class Dimension(Spec):
    """The values that a search may give one hyperparameter: a range, or a list of choices."""

    low: int | float | None = None
    high: int | float | None = None
    log: bool = False
    choices: tuple[Any, ...] = ()

    @model_validator(mode="after")
    def _is_range_or_choices(self) -> Self:
        if self.choices:
            return self
        if self.low is None or self.high is None:
            raise ValueError("give either `low` and `high`, or `choices`")
        if self.low > self.high:
            raise ValueError(f"low ({self.low}) is above high ({self.high})")
        if self.log and self.low <= 0:
            raise ValueError(f"a log range must start above 0, not at {self.low}")
        return self


class ModelSpec(EstimatorSpec):
    """One model: an estimator, or a blend of `members` whose weights are learned in the fold."""

    space: dict[str, Dimension | None] = Field(default_factory=dict, description="null holds a parameter.")
    scale_inputs: Literal["none", "standard", "minmax"] = "none"
    scale_target: bool = False
    even_inputs: bool = Field(default=False, description="Take the logarithm of inputs that span decades.")
    even_target: bool = Field(default=False, description="Take the logarithm of a skewed, positive target.")
    takes_blanks: bool = False
    named_inputs: bool = Field(
        default=False, description="Reads inputs by name, so selectors hide none from it."
    )
    monotonic_param: str | None = None
    members: dict[str, "ModelSpec"] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _is_estimator_or_blend(self) -> Self:
        if bool(self.estimator) == bool(self.members):
            raise ValueError("a model needs either `estimator`, an import path, or `members`")
        return self

    @property
    def parts(self) -> list["ModelSpec"]:
        """What is fitted: a blend's members, or else the model itself."""
        return list(self.members.values()) or [self]

    def with_params(self, params: dict[str, Any]) -> Self:
        return self.model_copy(update={"params": self.params | params})


class DescriptorSpec(Spec):
    description: str = ""
    name: Literal["none", "elemental"] = "none"
    properties: Names | None = Field(
        default=None, description="The element properties to use; all by default."
    )
    extra: dict[str, dict[str, float]] = Field(
        default_factory=dict, description="The user's own properties: name, then element, then value."
    )
    keep_elements: bool = Field(
        default=False, description="Offer the element columns beside the descriptors."
    )


class SelectionSpec(Spec):
    chain: Names = Field(default=(), description="Names under `selectors`, in order; all of them by default.")
    keep: Names = Field(default=(), description="Inputs that no selector may drop.")


class SearchSpec(Spec):
    description: str = ""
    name: Literal["none", "bayes", "genetic", "random", "grid"] = "none"
    trials: int | None = Field(
        default=None, ge=1, le=MOST_TRIALS, description="30, unless a timeout sets the budget."
    )
    timeout: float | None = Field(default=None, gt=0, description="Seconds for each search.")
    models: Names | None = Field(default=None, description="The models to tune; all by default.")
    prune: bool = Field(default=True, description="Stop a trial that can hardly beat the leader.")

    @property
    def budget(self) -> int:
        return self.trials or (MOST_TRIALS if self.timeout else 30)

    def tunes(self, model: str) -> bool:
        return self.name != "none" and (self.models is None or model in self.models)

    @model_validator(mode="after")
    def _can_evolve(self) -> Self:
        if self.name == "genetic" and self.budget < 8:
            raise ValueError(f"a genetic search needs two generations: raise trials from {self.trials} to 8")
        return self


class ValidationSpec(Spec):
    description: str = ""
    name: Literal["kfold", "holdout", "leave_one_out"] = "kfold"
    grouped: bool = True
    folds: int = Field(default=5, ge=2, le=100)
    inner_folds: int = Field(default=5, ge=2, le=20)
    repeats: int = Field(default=1, ge=1, le=100)
    test_share: float = Field(default=0.2, gt=0, lt=1)
    column: str | None = Field(default=None, description="A column of ready-made folds.")
    metric: Metric = "mae"


class TargetSpec(Spec):
    """What differs for one target."""

    scale: Literal["linear", "log"] = "linear"
    monotonic: dict[str, Literal["rises", "falls"]] = Field(default_factory=dict)
    features: Names | None = None
    model: Names | None = None
    selector: Names | None = None
    baseline: str | None = Field(default=None, description="A formula whose residual the models learn.")


class LearnSpec(Spec):
    model: Names = Field(default=(), description="Names under `models` that compete; all of them by default.")
    models: dict[str, ModelSpec]
    imputer: ImputerSpec = MEDIAN
    descriptors: DescriptorSpec = DescriptorSpec()
    selector: SelectionSpec = SelectionSpec()
    selectors: dict[str, SelectorSpec] = Field(default_factory=dict)
    search: SearchSpec = SearchSpec()
    validation: ValidationSpec = ValidationSpec()
    per_target: dict[str, TargetSpec] = Field(default_factory=dict)
    seed: int = Field(default=0, ge=0, lt=2**31)

    @model_validator(mode="after")
    def _names_are_defined(self) -> Self:
        asked: list[tuple[str, tuple[str, ...] | None, dict[str, Any]]] = [
            ("model", self.model, self.models),
            ("selector", self.selector.chain, self.selectors),
            ("search.models", self.search.models, self.models),
        ]
        for target, settings in self.per_target.items():
            asked.append((f"per_target.{target}.model", settings.model, self.models))
            asked.append((f"per_target.{target}.selector", settings.selector, self.selectors))
        for key, names, defined in asked:
            for name in names or ():
                if name not in defined:
                    raise ValueError(
                        f"{key} names '{name}', which this run lacks. {nearest_choice(name, defined)}"
                    )
        return self
