"""The audit: `comparison.csv` for a finished strict study."""

from collections.abc import Iterator
from dataclasses import asdict, fields

import pandas as pd

from alloyflow.audit import design_claims, table_claims
from alloyflow.audit.model_claims import ModelAudit
from alloyflow.audit.verdicts import Verdict
from alloyflow.compute.pool import Compute
from alloyflow.design.stage import design_alloys
from alloyflow.learn.setup import plan_targets
from alloyflow.paper import PaperSpec
from alloyflow.result import Result

_SIMULATED = "A simulated table shows the method and reproduces no figure."


def audit(paper: PaperSpec, result: Result, compute: Compute) -> pd.DataFrame:
    with compute.stage("Running the paper's protocol"):
        verdicts = [asdict(verdict) for verdict in _verdicts(paper, result, compute)]
    table = pd.DataFrame(verdicts, columns=[field.name for field in fields(Verdict)])
    label = result.dataset.label
    table.insert(table.columns.get_loc("note"), "data", "stand_in" if label == "public" else label)
    if label == "simulated":
        table = table.assign(holds=None, note=_SIMULATED)
    return table.astype({"low": float, "high": float, "holds": "boolean"})


def _verdicts(paper: PaperSpec, result: Result, compute: Compute) -> Iterator[Verdict]:
    spec, dataset = result.spec, result.dataset
    yield from table_claims.table_facts(paper, dataset)
    if paper.imputers:
        yield from table_claims.imputers(paper.imputers, dataset, result.recovery, spec.seed, compute)

    plans = {plan.setup.target: plan for plan in plan_targets(spec, dataset)}
    models = ModelAudit(paper, plans, dataset, result.models, compute)
    yield from models.winners()
    yield from models.selection()
    yield from models.scores()
    yield from models.shap_order(result.explanations)

    if result.design and paper.designs:
        yield from design_claims.published_designs(paper, spec.design, dataset, result.models, result.design)
    if result.design and paper.front:
        anywhere = spec.design.model_copy(update={"trust": "anywhere"})
        loose = design_alloys(anywhere, spec.optimizer, dataset, result.models, spec.seed, compute)
        yield from design_claims.front(paper, loose, result.design)
