"""What the user should know before melting a design."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from alloyflow.chemistry.cost import PRICE_SOURCE
from alloyflow.design.appraisal import Standard
from alloyflow.design.goals import at_condition
from alloyflow.design.measured import conditions_of_test
from alloyflow.design.problem import Problem
from alloyflow.design.space_builder import underived
from alloyflow.design.variables import ELEMENTS, FEWEST_ALLOYS_WITH_ELEMENT, alloys_with, bounds, top_level
from alloyflow.learn.outcome import BASELINE_NO_COMPOSITION, Models
from alloyflow.learn.scores import q2
from alloyflow.schema import Note
from alloyflow.tables.units import quantity
from alloyflow.wording import exact, figure

_FEWEST_TO_JUDGE = 3
_SCORES = ["condition", "target", "n", "n_alloys", "mae", "q2", "baseline_mae", "guides_composition"]


def assignments(values: dict[str, float | str]) -> str:
    return ", ".join(f"{name} = {exact(value) or 'blank'}" for name, value in values.items())


def space_notes(problem: Problem) -> Iterator[Note]:
    space, spec = problem.space, problem.spec
    ranges = [
        f"{v.name} ({', '.join(map(exact, v.choices))})"
        if v.choices
        else f"{v.name} ({exact(v.low)} to {exact(v.high)} by {exact(v.step)})"
        for v in space.searched
    ]
    rest = "".join(f" {variable.name} makes up the rest." for variable in space.remainders)
    rest += "".join(f" It has {rule.text}." for rule in space.at_most)
    yield Note(text=f"The design varies {', '.join(ranges)}.{rest}")
    tested = conditions_of_test(space)
    stated = {space.layout.find(name).name for name in spec.fixed}.union(*tested.values())
    if from_base := {name: value for name, value in space.held.items() if name not in stated}:
        which = "the most typical" if spec.base is None else "design.base"
        yield Note(text=f"Held at the values of row {space.base_row} ({which}): {assignments(from_base)}.")
    if not spec.variables or ELEMENTS in spec.variables:
        yield from _ways_to_vary_more(problem, list(from_base))
    for name, values in tested.items():
        if values:
            yield Note(text=f"Test conditions{f' of {name}' if name else ''}: {assignments(values)}.")
    if single := [variable.name for variable in space.searched if not top_level(variable)]:
        yield Note(text=f"The range and step leave one value for {', '.join(single)}.", warning=True)
    if problem.goals.prices_elements:
        own = f"design.prices for {', '.join(spec.prices)}, and otherwise " if spec.prices else ""
        yield Note(text=f"`cost` is that of the elements alone, in USD/kg, by {own}{PRICE_SOURCE}.")
    elif spec.prices:
        yield Note(
            text="design.prices is not used: the table has its own `cost`, or no elements.", warning=True
        )


def _ways_to_vary_more(problem: Problem, held: list[str]) -> Iterator[Note]:
    dataset = problem.dataset
    columns = [dataset.layout.find(name) for name in held if name in dataset.inputs]
    elements = [c.name for c in columns if c.role == "composition" and dataset.frame[c.name].any()]
    if rare := [
        name
        for name in elements
        if alloys_with(dataset, name, problem.goals.predicted) < FEWEST_ALLOYS_WITH_ELEMENT
    ]:
        yield Note(
            text=f"Not varied, since fewer than {FEWEST_ALLOYS_WITH_ELEMENT} measured alloys contain each: "
            f"{', '.join(rare)}. Name one under design.variables to try it."
        )
    treatments = [c for c in columns if c.role == "processing" and c.kind == "number"]
    treatments.sort(key=lambda column: quantity(column.unit) != "temperature")
    if treatments and not problem.spec.variables and dataset.layout.composition.amounts:
        yield Note(
            text="The treatment is held. To design it too, list it beside the elements, as in "
            f"design.variables: [{ELEMENTS}, {treatments[0].short}]."
        )


def trust_warnings(problem: Problem, standard: Standard) -> Iterator[Note]:
    for text in (
        *_outside(problem, standard),
        *_rare_elements(problem),
        *_weaker_promises(problem),
    ):
        yield Note(text=text, warning=True)


def _outside(problem: Problem, standard: Standard) -> Iterator[str]:
    for name, (low, high) in problem.appraiser.pulled_in.items():
        yield (
            f"The design sets {name} wholly outside the data, which run from {exact(low)} to "
            f"{exact(high)}. No measurement shows its effect there, so the designs are flagged "
            "`outside_data`."
        )
    if standard.strays:
        yield (
            "The bounds and held values lie wholly outside the data: no design within them is near a "
            "measured row. The search stayed as near as it could, and the designs are flagged `outside_data`."
        )


def _rare_elements(problem: Problem) -> Iterator[str]:
    dataset = problem.dataset
    amounts = dataset.layout.composition.amounts
    varied = [v.name for v in problem.space.searched if v.name in amounts and bounds(v)[1] > 0]
    counts = {name: alloys_with(dataset, name, problem.goals.predicted) for name in varied}
    if rare := [
        f"{name} (in {count})" for name, count in counts.items() if count < FEWEST_ALLOYS_WITH_ELEMENT
    ]:
        yield (
            f"The design varies elements that fewer than {FEWEST_ALLOYS_WITH_ELEMENT} measured alloys contain, "
            f"too few to learn their effect: {', '.join(rare)}. Hold them under design.fixed, or treat a "
            "design that has one as a trial."
        )


def _weaker_promises(problem: Problem) -> Iterator[str]:
    limited = {target for _, target in problem.goals.terms(*problem.goals.limits)}
    if blind := [target for target in problem.appraiser.uncalibrated if target in limited]:
        yield (
            f"There are too few alloys to calibrate intervals for {', '.join(blind)}, so its limits are "
            "met by the point prediction only, and their chances are blank."
        )
    if problem.spec.trust == "anywhere":
        yield (
            "design.trust=anywhere optimises point predictions wherever the bounds allow, so it also finds "
            "the models' mistakes. Read each design's `in_domain` and its chances before melting it."
        )


def local_scores(problem: Problem, models: Models) -> pd.DataFrame:
    """Held-out scores on the rows near each test condition."""
    chosen = models.metrics[models.metrics["chosen"]].drop_duplicates("target").set_index("target")["model"]
    held_out = models.predictions[models.predictions["split"] == "cv"]
    lines = []
    for (condition, target), near in problem.near.items():
        rows = held_out[(held_out["target"] == target) & held_out["row"].isin(near.index[near])]
        own, baseline = (rows[rows["model"] == name] for name in (chosen[target], BASELINE_NO_COMPOSITION))
        mae, baseline_mae = ((part["measured"] - part["predicted"]).abs().mean() for part in (own, baseline))
        score = q2(own["measured"].to_numpy(), own["predicted"].to_numpy()) if len(own) else np.nan
        counts = own["row"].nunique(), own["alloy"].nunique()
        lines.append((condition, target, *counts, mae, score, baseline_mae, _does_better(own, baseline)))
    return pd.DataFrame(lines, columns=_SCORES)


def _does_better(own: pd.DataFrame, baseline: pd.DataFrame) -> bool:
    """By more than a standard error over the alloys: of two useless models, one always wins by a little."""
    errors = [(part["measured"] - part["predicted"]).abs().groupby(part["alloy"]) for part in (own, baseline)]
    gain = (errors[1].sum() - errors[0].sum()).astype(float)
    return len(gain) >= _FEWEST_TO_JUDGE and bool(gain.mean() > gain.sem())


def local_score_notes(problem: Problem, scores: pd.DataFrame) -> Iterator[Note]:
    goals, space = problem.goals, problem.space
    varies_composition = any(variable.name in space.layout.composition.amounts for variable in space.searched)
    tested = {name for values in conditions_of_test(space).values() for name in values}
    for score in scores.itertuples():
        if (score.condition, score.target) not in goals.terms(*goals.formulas, *goals.limits):
            continue
        name = at_condition(score.condition, score.target)
        is_local = not tested.isdisjoint(
            underived(problem.dataset, problem.appraiser.predictors[score.target].inputs)
        )
        where = " near the design's test conditions" if is_local else ""
        if score.n_alloys < _FEWEST_TO_JUDGE:
            text = f"Fewer than {_FEWEST_TO_JUDGE} held-out alloys measured {name}{where}, so its scores may not apply."
            yield Note(text=text, warning=True)
            continue
        found = (
            f"On the {score.n} held-out rows{where}, {name} has an MAE of {figure(score.mae)}, against "
            f"{figure(score.baseline_mae)} for the baseline without composition"
        )
        if varies_composition and not score.guides_composition:
            text = f"{found}. That is no better, within chance, so {name} cannot guide a composition."
            yield Note(text=text, warning=True)
        elif is_local:
            yield Note(text=f"{found}.")
