import re

import numpy as np
import pandas as pd
import pytest
from scipy.integrate import trapezoid

from alloyflow.design.spec import DesignSpec, OptimizerSpec
from alloyflow.design.suggest import suggest
from alloyflow.errors import UserError
from alloyflow.tables.dataset import load_dataset, read_like
from alloyflow.tables.write import write_table


def next_experiments(study, n=3, candidates=None, **goals):
    return suggest(DesignSpec(**goals), OptimizerSpec(), study.dataset, study.models.chosen, n, 0, candidates)


def test_a_filled_in_sheet_starts_the_next_round(steel, truth):
    conditions = {"room": {"test_temperature": 300}, "hot": {"test_temperature": 900}}
    limits = ["Cr + Ni <= 3", "hot.YS >= 600"]
    sheet, _ = next_experiments(steel, 2, maximize="room.EL", conditions=conditions, constraints=limits)
    assert sheet[["experiment", "test_temperature"]].to_numpy().tolist() == [
        [1, 300],
        [1, 900],
        [2, 300],
        [2, 900],
    ]
    assert sheet[["YS", "EL", "hardness"]].isna().all(axis=None)
    assert (sheet["Cr"] + sheet["Ni"] <= 3 + 1e-9).all()
    assert (sheet["YS predicted"] >= 600).all()

    assert not re.search(r"\d{7}", sheet.to_csv())

    write_table(steel.table, "first.csv")
    write_table(sheet.assign(**truth(sheet)), "second.csv")
    both = load_dataset(steel.spec.dataset.model_copy(update={"path": ("first.csv", "second.csv")}))
    assert both.inputs == steel.dataset.inputs
    assert len(both.frame) == 124
    assert both.alloy.nunique() == steel.dataset.alloy.nunique() + 2
    assert both.frame["EL"][-4:].to_numpy() == pytest.approx(truth(sheet)["EL"])


def test_experiments_that_add_next_to_nothing_are_named(steel):
    stock = steel.table.iloc[[0, 0]].assign(C=[0.5, 0.1], Cr=[2.0, 0.0], Mo=[0.5, 0.0], quench="water")
    stock[["martensite", "passes"]] = [90, 5]
    _, notes = next_experiments(steel, 2, stock, maximize="YS")
    assert any("Next to nothing more is expected of experiment 2," in note.text for note in notes)


def test_a_batch_for_two_objectives_spreads_along_the_front(steel):
    sheet, _ = next_experiments(steel, maximize=["YS", "EL"])
    assert np.diff(np.sort(sheet["C"])).min() > 0.02
    assert np.ptp(sheet["C"]) > 0.1
    assert (sheet["expected_improvement"] > 0).all()


def test_expected_improvement_is_the_integral_of_the_chance_of_beating_the_best(steel):
    at_room = steel.dataset.frame.query("test_temperature == 300")
    best = at_room.groupby(steel.dataset.alloy)["YS"].mean()
    candidate = at_room[steel.dataset.alloy[at_room.index] == best.idxmax()][:1].eval("C = C + 0.005")
    sheet, _ = next_experiments(steel, 1, candidate, maximize="YS")
    levels = best.max() + np.linspace(0, 300, 3000)
    shares = np.linspace(0, 1, 2001)
    chances = 1 - np.interp(levels, steel.models.chosen["YS"].forecast(candidate).quantile(shares), shares)
    assert sheet.at[0, "expected_improvement"] == pytest.approx(trapezoid(chances, levels), rel=0.03)


def test_candidates_that_are_measured_or_break_a_constraint_are_passed_over(steel):
    best = steel.table.loc[[steel.table["YS"].idxmax()]].drop(columns=["YS", "EL", "test_temperature"])
    carbon = best["C"].item()
    candidates = pd.concat([best.assign(C=carbon + more) for more in (0, -0.2, 0.3, 0.02, 0.021, -0.1)])
    sheet, notes = next_experiments(steel, 5, candidates, maximize="YS", constraints=f"C < {carbon + 0.1}")
    assert sheet["candidate_row"].tolist() == [4, 5, 1, 3]  # the near twin of the first comes last
    assert (sheet["test_temperature"] == 300).all()
    assert "Only 4 new experiments" in " ".join(note.text for note in notes)


def test_a_small_space_is_not_suggested_twice(steel):
    sheet, _ = next_experiments(steel, 4, maximize="YS", variables={"quench": "data"}, base=0)
    assert sheet["quench"].tolist() == list({"air", "water"} - {steel.table.at[0, "quench"]})


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "no design goals"),
        ({"maximize": "YS", "n": 0}, "from 1 to 100"),
        ({"maximize": "YS", "constraints": "C > 5"}, 'No design meets "C > 5"'),
        ({"maximize": "YS", "candidates": pd.DataFrame({"C": [0.2], "Cr": [1.0]})}, "Ni"),
    ],
)
def test_what_cannot_be_suggested_is_refused(steel, settings, message):
    with pytest.raises(UserError, match=message):
        next_experiments(steel, **settings)


def test_a_table_of_formula_strings_gets_a_sheet_of_formula_strings(study):
    amounts = np.random.default_rng(0).uniform(0.2, 2, (12, 2)).round(2)
    table = pd.DataFrame(
        {"formula": [f"Al{a}CoCr{b}Ni" for a, b in amounts], "YS": 300 + 200 * amounts[:, 0]}
    )
    alloys = study(table, **{"dataset.targets": ["YS"], "dataset.derive": {}, "dataset.units": {}})
    sheet, _ = next_experiments(alloys, 1, maximize="YS")
    assert "Al" not in sheet
    rows, _ = read_like(sheet, alloys.dataset.layout, alloys.dataset.inputs)
    (predicted,) = alloys.models.chosen["YS"].forecast(rows).predicted
    assert sheet.at[0, "YS predicted"] == float(f"{predicted:.5g}")
