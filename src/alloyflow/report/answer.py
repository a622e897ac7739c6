"""The opening answer: plain sentences made from the results."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from alloyflow.design.outcome import Designs
from alloyflow.learn.intervals import COVERAGE
from alloyflow.learn.outcome import BASELINE_MEAN, BASELINE_NO_COMPOSITION, Explanation
from alloyflow.report.numbers import known, number, percent, score, with_unit
from alloyflow.report.quantities import Quantity
from alloyflow.report.view import TargetView, View
from alloyflow.wording import count, listed

# The least Q² for each verdict.
_VERDICTS = ((0.85, "well"), (0.65, "fairly well"), (0.35, "only roughly"), (float("-inf"), "poorly"))
_CLEAR_TREND = 0.7
_FLATTERING_GAP = 0.1
_LOW_COVERAGE = 0.8
_MUCH_WORSE = 2
_MOST_ERRORS_IN_A_SENTENCE = 4
_ABOUT_THE_DATA = {
    "simulated": "The table is simulated. These results show the method, and say nothing about real alloys.",
    "stand_in": "The table is a stand-in: real data of the same kind, but not the paper's own.",
}


@dataclass(frozen=True)
class Driver:
    name: str
    share: float
    """Of the summed mean |SHAP|."""
    trend: str
    """`rises` or `falls` with it, or empty where there is no one direction."""


@dataclass(frozen=True)
class Verdict:
    target: TargetView
    word: str
    accuracy: str
    drivers: list[Driver]
    reasons: str


@dataclass(frozen=True)
class Answer:
    lead: str
    tested_on: str
    verdicts: list[Verdict]
    design: str
    paper: str
    about_data: str
    cautions: list[str]


def answer(view: View) -> Answer:
    result = view.result
    tested_on = "a new alloy" if _holds_out_alloys(view) else "a held-out row"
    verdicts = [_verdict(view, target) for target in view.targets]
    # What bears on a melt comes first.
    warnings = (*(result.design.notes if result.design else ()), *result.models.notes, *result.dataset.notes)
    return Answer(
        lead=" ".join(_lead(verdicts, tested_on)),
        tested_on=tested_on,
        verdicts=verdicts,
        design=_about_designs(view, result.design) if result.design else "",
        paper="" if result.comparison is None else _about_paper(result.comparison),
        about_data=_ABOUT_THE_DATA.get(result.dataset.label, ""),
        cautions=[*(note.text for note in dict.fromkeys(warnings) if note.warning), *_own_cautions(view)],
    )


def _lead(verdicts: list[Verdict], tested_on: str) -> Iterator[str]:
    targets = [verdict.target for verdict in verdicts]
    by_word = {word: listed(v.target.short for v in verdicts if v.word == word) for _, word in _VERDICTS}
    (names, word), *others = [(names, word) for word, names in by_word.items() if names]
    yield "; ".join([f"For {tested_on}, {names} can be predicted {word}", *map(" ".join, others)]) + "."
    if len(targets) <= _MOST_ERRORS_IN_A_SENTENCE:
        errors = (
            with_unit(number(target.scores["mae"]), target.unit)
            + (f" for {target.short}" if targets[1:] else "")
            for target in targets
        )
        yield f"The mean error is {listed(errors)}."
    if blind := [target.short for target in targets if target.ignores_composition]:
        yield f"But knowing the composition adds little or nothing for {listed(blind)}."
    if worse := [target.short for target in targets if _does_worse_on_test(target)]:
        yield f"On the test table, the errors of {listed(worse)} are much larger."


def _does_worse_on_test(target: TargetView) -> bool:
    return bool((target.leaderboard("test")["mae"][:1] > _MUCH_WORSE * target.scores["mae"]).any())


def _holds_out_alloys(view: View) -> bool:
    """Read off the folds, since ready-made ones may or may not keep an alloy together."""
    if not (view.result.spec.validation.grouped or view.result.spec.validation.column):
        return not view.result.dataset.alloy.duplicated().any()
    held_out = pd.concat([target.held_out(target.model) for target in view.targets])
    return bool(held_out.groupby(["target", "repeat", "alloy"])["fold"].nunique().max() == 1)


def _verdict(view: View, target: TargetView) -> Verdict:
    scores = target.scores
    word = next((word for least, word in _VERDICTS if scores["q2"] >= least), "poorly")
    errors = target.leaderboard("cv").set_index("model")["mae"].map(number)
    accuracy = f"Q² is {score(scores['q2'])}"
    if known(scores["q2_low"]):
        accuracy += f" ({score(scores['q2_low'])} to {score(scores['q2_high'])})"
    accuracy += f". Guessing the mean would miss by {with_unit(errors[BASELINE_MEAN], target.unit)}"
    if (
        view.result.dataset.layout.composition.amounts
        and errors[BASELINE_NO_COMPOSITION] != errors[BASELINE_MEAN]
    ):
        accuracy += f", and ignoring composition by {with_unit(errors[BASELINE_NO_COMPOSITION], target.unit)}"
    accuracy += "."
    for tested in target.leaderboard("test")[:1].itertuples():
        accuracy += f" On the test table the mean error is {with_unit(number(tested.mae), target.unit)}."
    # What a model leans on means nothing if it cannot predict.
    drivers = _drivers(view, target.explanation) if target.explanation and target.has_skill else []
    return Verdict(target, word, accuracy, drivers, _reasons(drivers))


def _drivers(view: View, explanation: Explanation) -> list[Driver]:
    shares = explanation.importance / explanation.importance.sum()
    drivers = []
    for name, share in shares[shares >= 0.02][:3].items():
        cells, trend = explanation.data[name], ""
        if pd.api.types.is_numeric_dtype(cells):
            both = pd.DataFrame({"value": cells, "effect": explanation.values[name]})
            rank = both.corr("spearman").iloc[0, 1]
            trend = "rises" if rank > _CLEAR_TREND else "falls" if rank < -_CLEAR_TREND else ""
        drivers.append(Driver(view.names.short(str(name)), share, trend))
    return drivers


def _reasons(drivers: list[Driver]) -> str:
    """The driver that matters most is named first."""
    phrases = {"rises": "rises with", "falls": "falls with", "": "depends on"}
    trends = dict.fromkeys(driver.trend for driver in drivers)
    parts = [f"{phrases[t]} {listed(d.name for d in drivers if d.trend == t)}" for t in trends]
    if len(parts) > 1:
        parts[-1] = f"and {parts[-1]}"
    return f"The prediction {', '.join(parts)}." if parts else ""


def _about_designs(view: View, designs: Designs) -> str:
    if designs.failure:
        return "No design meets the goals."
    table = designs.table
    best = table.iloc[:1]
    results = [q for q in view.quantities if q.kind == "result" and (q.goal or q.stem)]
    found = "The one design found" if len(table) == 1 else f"The top-ranked of {count(len(table), 'design')}"
    brackets = any(known(q.end(best, "lower").iloc[0]) for q in results)
    ending = f", with {COVERAGE:.0%} intervals in brackets" if brackets else ""
    text = f"{found} is predicted to have {listed((_value(q, best) for q in results), most=6)}{ending}."
    if not best.filter(like=" in_domain").all(axis=None):
        text += " It lies far from the data, where the scores do not apply."
    local = designs.local_scores
    unguided = [
        view.names.short(name) for name in local["target"][~local["guides_composition"].astype(bool)].unique()
    ]
    if unguided and view.varies_composition:
        text += f" At its test conditions, the data cannot guide a composition for {listed(unguided)}."
    return text


def _value(quantity: Quantity, row: pd.DataFrame) -> str:
    text = f"{quantity.name} {with_unit(quantity.text(row[quantity.column].iloc[0]), quantity.unit)}"
    lower, upper = (quantity.end(row, end).iloc[0] for end in ("lower", "upper"))
    return f"{text} ({quantity.text(lower)} to {quantity.text(upper)})" if known(lower) else text


def _about_paper(comparison: pd.DataFrame) -> str:
    holds = comparison["holds"].dropna()
    if holds.empty:
        return "none can be judged on this table"
    return f"{holds.astype(bool).sum()} of the {len(holds)} that could be checked hold here"


def _own_cautions(view: View) -> Iterator[str]:
    """What a reader would misjudge from the scores alone."""
    flattered = [
        f"{target.short} {score(target.scores['q2_random_split'])} against {score(target.scores['q2'])}"
        for target in view.targets
        if target.scores["q2_random_split"] - target.scores["q2"] > _FLATTERING_GAP
    ]
    if flattered and _holds_out_alloys(view):
        yield (
            "A random split, as most papers use, lets a model see each alloy before it is tested on it. "
            f"It would flatter Q²: {listed(flattered)}."
        )
    for target in view.targets:
        if _does_worse_on_test(target):
            tested, far = (
                target.leaderboard("test").iloc[0],
                ~target.held_out(target.model, "test")["in_domain"],
            )
            yield (
                f"On the test table {target.short} has a Q² of {score(tested['q2'])}, against "
                f"{score(target.scores['q2'])} in validation. Of its rows, {percent(far.mean())} lie far from the data."
            )
        if target.scores["coverage"] < _LOW_COVERAGE:
            yield (
                f"The {COVERAGE:.0%} intervals of {target.short} held only "
                f"{percent(target.scores['coverage'])} of the held-out rows. Take them as too narrow."
            )
