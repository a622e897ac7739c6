"""One study: its stages, in order."""

from dataclasses import replace

from alloyflow.audit.stage import audit
from alloyflow.compute.pool import Compute
from alloyflow.design.checks import check_design
from alloyflow.design.outcome import Designs
from alloyflow.design.stage import design_alloys
from alloyflow.learn.checks import check_learning
from alloyflow.learn.explain import explain_models
from alloyflow.learn.imputers.judging import judge_imputers
from alloyflow.learn.stage import validate_models
from alloyflow.result import Result
from alloyflow.settings import StudySpec
from alloyflow.tables.dataset import Dataset
from alloyflow.tables.missing import describe_missing


def check_study(spec: StudySpec, dataset: Dataset) -> None:
    """Raises every error that can be found without fitting."""
    check_learning(spec, dataset)
    check_design(spec.design, spec.optimizer, dataset)


def run_study(spec: StudySpec, dataset: Dataset, compute: Compute) -> Result:
    models = validate_models(spec, dataset, compute)

    def designed() -> Designs | None:
        if not spec.design.has_goals:
            return None
        return design_alloys(spec.design, spec.optimizer, dataset, models, spec.seed, compute)

    def explained() -> Result:
        result = Result(
            spec, dataset, models, explain_models(models, dataset, compute) if spec.explain else ()
        )
        inputs = dataset.frame[list(dataset.inputs)]
        if not spec.report or not inputs.isna().any(axis=None):
            return result
        return replace(
            result, missing=describe_missing(inputs), recovery=judge_imputers(spec, dataset, compute)
        )

    # A design search occupies one worker, and leaves the others free.
    designs, result = compute.both(designed, explained)
    result = replace(result, design=designs)

    if spec.paper and spec.audit:
        result = replace(result, comparison=audit(spec.paper, result, compute))
    return result
