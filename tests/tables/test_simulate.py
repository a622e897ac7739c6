from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from pydantic import ValidationError

from alloyflow.errors import UserError
from alloyflow.tables.dataset import load_dataset
from alloyflow.tables.simulate import simulate, simulate_test, truth
from alloyflow.tables.simulation_spec import SimulationSpec
from alloyflow.tables.spec import DatasetSpec

CATALOGUE = Path(__file__).parents[2] / "conf" / "dataset"


def catalogue(name):
    return DatasetSpec(**yaml.safe_load((CATALOGUE / f"simulated_{name}.yaml").read_text(encoding="utf-8")))


def hall_petch(alloys=500, **changes):
    columns = {
        "C": {"unit": "wt%", "range": [0.1, 0.3], "zero": 0.2, "step": 0.01},
        "d": {"unit": "µm", "range": [4, 100], "log": True, "per": "row"},
        "boundaries": {"formula": "600/sqrt(d)", "hidden": True},
        "YS": {"unit": "MPa", "formula": "100 + 500*C + boundaries", "scatter": 0.05, "noise": 0.02},
        "UTS": {"formula": "1.5*YS"},
    }
    return SimulationSpec(alloys=alloys, rows_per_alloy=4, id="heat", columns=columns | changes)


def test_draws_span_their_ranges():
    table = simulate(hall_petch())
    assert list(table) == ["heat", "C (wt%)", "d (µm)", "YS (MPa)", "UTS"]
    carbon, heats = table["C (wt%)"], table.groupby("heat")
    assert (carbon == 0).mean() == 0.2
    assert set(carbon) == {0, *(number / 100 for number in range(10, 31))}
    assert (heats["C (wt%)"].nunique() == 1).all()
    assert (heats["d (µm)"].median().between(8, 45)).all()
    assert (table["d (µm)"] < 20).mean() == 0.5


def test_truth_is_the_formula_without_noise():
    designs = pd.DataFrame({"C": [0.2, np.nan], "d (µm)": [36, 9], "YS (MPa)": [0, 0]}, index=[5, 6])
    expected = pd.DataFrame({"YS (MPa)": [300, np.nan], "UTS": [450, np.nan]}, index=[5, 6])
    pd.testing.assert_frame_equal(truth(hall_petch(), designs), expected)
    assert list(truth(hall_petch(), designs, ["YS"])) == ["YS (MPa)"]
    with pytest.raises(UserError, match=r"C \(wt%\)"):
        truth(hall_petch(), designs.drop(columns="C"))


def test_scatter_is_shared_by_a_heat_and_noise_is_not():
    table = simulate(hall_petch())
    errors = np.log(table["YS (MPa)"] / truth(hall_petch(), table)["YS (MPa)"]).groupby(table["heat"])
    assert errors.var().mean() ** 0.5 == pytest.approx(0.02, rel=0.1)
    assert errors.mean().std() == pytest.approx(0.051, rel=0.1)


def test_only_the_seed_changes_the_draws():
    spec = hall_petch(20)
    widened = simulate(hall_petch(20, quench={"values": ["oil", "water"]}))
    pd.testing.assert_frame_equal(widened.drop(columns="quench"), simulate(spec))
    assert list(widened["quench"][3:5]) == ["oil", "water"]
    assert not simulate(spec.model_copy(update={"seed": 1})).equals(simulate(spec))


@pytest.mark.parametrize(
    ("column", "message"),
    [
        ({"formula": "2*Ys"}, "Did you mean 'YS'"),
        ({"range": [2, 1]}, "low to high"),
        ({"range": [0, 1], "log": True}, "above zero"),
    ],
)
def test_mistakes_are_named(column, message):
    with pytest.raises(UserError, match=message):
        simulate(hall_petch(5, extra=column))


def test_a_column_has_one_origin_and_a_table_a_limit():
    with pytest.raises(ValidationError, match="exactly one"):
        hall_petch(extra={"range": [0, 1], "formula": "C"})
    with pytest.raises(UserError, match="1,000,000"):
        simulate(hall_petch().model_copy(update={"rows_per_alloy": 10**9}))


@pytest.mark.parametrize("name", ["steel", "ahss", "weathering", "ductile_iron"])
def test_catalogue_tables_load_labelled_with_positive_targets(name):
    dataset = load_dataset(catalogue(name))
    assert dataset.label == "simulated"
    assert dataset.layout.composition.balance == "Fe"
    assert (dataset.frame[list(dataset.targets)].min() > 0).all()
    assert not set(dataset.targets) & set(dataset.inputs)


def test_the_demo_steel_follows_the_textbook():
    base = {"C": 0.4, "Mn": 0.9, "Si": 0.25, "Cr": 1, "Ni": 0.1, "Mo": 0.2, "V": 0, "P": 0.015}
    base |= {"tempering_temperature": 540, "tempering_time": 1}
    changes = [{}, {"tempering_temperature": 650}, {"C": 0.5}, {"Ni": 2}]
    spec = catalogue("steel").simulate
    plain, softened, carbon, nickel = truth(spec, pd.DataFrame([base | c for c in changes])).to_numpy()
    # Strength, elongation and impact energy.
    assert list(np.sign(softened - plain)) == [-1, 1, 1]
    assert list(np.sign(carbon - plain)) == [1, -1, -1]
    assert nickel[2] > plain[2]


def test_the_sheet_steels_have_the_papers_shape_and_blanks():
    table = simulate(catalogue("ahss").simulate)
    blank = table.isna()
    assert table.shape == (212, 29)
    shares = [blank.mean(axis=None), blank.any(axis=1).mean(), blank.any().mean()]
    assert [round(100 * share, 2) for share in shares] == [24.46, 86.79, 89.66]
    complete = table.dropna()
    np.testing.assert_allclose(complete[["VF (%)", "VB (%)", "VM (%)", "VTM (%)"]].sum(axis=1), 100)
    np.testing.assert_allclose(complete.filter(like="wt%").drop(columns="CE (wt%)").sum(axis=1), 100)
    assert table["CE (wt%)"].max() <= 0.8
    assert not (table["YS (MPa)"] >= table["UTS (MPa)"]).any()


def test_the_weathering_steels_have_the_papers_three_sizes():
    dataset = load_dataset(catalogue("weathering"))
    assert list(dataset.frame[list(dataset.targets)].count()) == [417, 148, 130]
    assert len(dataset.layout.composition.symbols) == 15


def test_the_ductile_iron_has_a_wider_test_table_of_other_castings():
    spec = catalogue("ductile_iron")
    table, test = simulate(spec.simulate), simulate_test(spec.simulate)
    assert (len(table), len(test)) == (72, 16)
    assert all(
        list(times) == [135, 220, 255, 265] for _, times in table.groupby("casting")["cooling_time (min)"]
    )
    assert not set(table["casting"]) & set(test["casting"])
    assert test["Si (wt%)"].max() > table["Si (wt%)"].max()
    assert len(load_dataset(spec).test) == 16


def test_a_simulated_table_cannot_be_labelled_as_real():
    assert load_dataset(catalogue("steel").model_copy(update={"label": "paper"})).label == "simulated"
