import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alloyflow.design.appraisal import GUARD
from alloyflow.design.problem import Problem
from alloyflow.design.spec import DesignSpec
from alloyflow.errors import UserError
from alloyflow.learn.predictor import prediction_columns
from alloyflow.tables.write import read_written, write_table

ELEMENTS = ["C", "Cr", "Ni", "Mo", "P", "V", "Fe"]
PHASES = ["ferrite", "bainite", "martensite"]
ROOM_AND_HOT = {"room": {"test_temperature": 300}, "hot": {"test_temperature": 900}}


def warnings_of(designs):
    return " ".join(note.text for note in designs.notes if note.warning)


def test_by_default_alloying_elements_vary_and_the_rest_comes_from_one_real_row(steel):
    designs = steel.design(maximize=["YS", "EL"])
    table, base = designs.table, steel.dataset.frame.loc[designs.base_row]
    assert {variable.name for variable in designs.variables} == {"C", "Cr", "Ni", "Mo", "Fe"}
    for name in ["V", "P", "quench", "passes", "test_temperature", *PHASES]:
        assert (table[name] == base[name]).all()
    assert base["test_temperature"] == 300
    assert table[ELEMENTS].sum(axis=1).to_numpy() == pytest.approx(100, abs=1e-9)
    assert table["Cr_sum"].to_numpy() == pytest.approx(table["Cr"] + 2 * table["Mo"])
    assert table["rank"].tolist() == list(range(1, len(table) + 1))
    assert table["score"].is_monotonic_decreasing
    assert table[["YS in_domain", "EL in_domain"]].all(axis=None)
    assert any("fewer than 3 measured alloys contain each: V." in note.text for note in designs.notes)
    points = table[["YS predicted", "EL predicted"]].to_numpy()
    assert not (points[:, None] < points).all(axis=2).any()


@pytest.mark.parametrize(
    "settings", [{"variables": {"Cr": [2, 2.5]}}, {"variables": ["C"], "fixed": {"Cr": 2.25}}]
)
def test_a_design_takes_what_is_held_from_the_family_that_its_settings_name(study, steel, settings):
    table = steel.table.drop(columns="Fe")
    family = table.index >= 96
    table.loc[family, ["Cr", "passes"]] = 2.25, 20
    table.loc[family, "P"] = np.nan
    table.loc[:2, "Cr"] = 30
    designs = study(table, **{"dataset.targets": ["YS"]}).design(
        {"generations": 2}, maximize="YS", **settings
    )
    assert designs.held["passes"] == 20
    assert designs.table["YS in_domain"].all()


def test_an_element_that_no_model_uses_is_held_unless_named(study, steel):
    selecting = study(steel.table, selector="forward", **{"dataset.targets": ["EL"]})
    assert "Mo" in set(selecting.models.chosen["EL"].inputs) - set(selecting.models.chosen["EL"].used_inputs)
    for named, is_varied in (([], False), (["elements", "Mo"], True)):
        designs = selecting.design({"generations": 1}, maximize="EL", variables=named)
        assert ("Mo" in {variable.name for variable in designs.variables}) == is_varied


def test_an_element_is_held_where_one_of_the_goals_was_never_measured_with_it(study, steel):
    gappy = study(steel.table.assign(EL=steel.table["EL"].where(steel.table["Mo"] == 0)))
    both, strength = (gappy.design({"generations": 1}, maximize=goals) for goals in (["YS", "EL"], ["YS"]))
    assert both.held["Mo"] == 0
    assert "Mo" not in strength.held


def test_elements_stands_for_the_default_variables_among_others(steel):
    designs = steel.design(maximize=["YS", "EL"], variables=["elements", "quench", "V"])
    assert {variable.name for variable in designs.variables} == {"C", "Cr", "Ni", "Mo", "V", "Fe", "quench"}
    assert "too few to learn their effect: V (in 2)." in warnings_of(designs)
    with pytest.raises(UserError, match="takes only `data`"):
        steel.design(maximize="YS", variables={"elements": [0, 1]})


def test_an_element_is_left_out_or_added_in_earnest(steel, study):
    table = steel.table.assign(Mo=steel.table["Mo"].where(steel.table["Mo"] > 0.1, 0)).drop(columns="Fe")
    fitted = study(table)
    space = Problem.of(DesignSpec(maximize="YS"), fitted.dataset, fitted.models.chosen).space
    levels = np.minimum(np.arange(space.top.max() + 1)[:, None], space.top)
    added = space.values(space.repair(levels))["Mo"]
    assert added[added > 0].min() == pytest.approx(0.05 * table["Mo"].max(), abs=0.006)


def test_the_cheapest_design_truly_meets_its_limit_and_beats_every_measured_alloy(steel, truth):
    designs = steel.design({"generations": 30}, minimize="cost", constraints="YS >= 850")
    shortlist = designs.table[designs.table["shortlist"]]
    assert len(shortlist) == 5
    assert (truth(shortlist)["YS"] >= 850).all()
    assert (designs.table["chance of YS >= 850"] >= 0.9).all()
    assert designs.table["cost"].is_monotonic_increasing
    assert shortlist["cost"].iloc[0] < designs.measured.query("meets_limits")["cost"].min()
    assert designs.history["value"].iloc[-1] == pytest.approx(shortlist["cost"].iloc[0])
    alloys = shortlist[["C", "Cr", "Ni", "Mo", "V"]].to_numpy() / [0.4, 2, 3, 0.5, 0.1]
    assert np.abs(alloys[:, None] - alloys).max(axis=2)[np.triu_indices(5, 1)].min() > 0.12


def test_confidence_moves_the_design_back_from_its_limit_and_anywhere_does_not(steel):
    goals = {"maximize": "EL", "constraints": "YS >= 800", "variables": {"C": "data"}, "step": 0.001}
    sure = steel.design(**goals, confidence=0.95).table.iloc[0]
    plain = steel.design(**goals, trust="anywhere").table.iloc[0]
    margin = sure["YS predicted"] - sure["YS lower"]
    assert sure["YS predicted"] == pytest.approx(800 + GUARD * margin, abs=2)
    assert sure["YS lower"] >= 800
    assert 800 <= plain["YS predicted"] < 803


def test_a_limit_that_leaves_no_room_for_the_extra_margin_is_met_with_the_plain_confidence(steel):
    goals = {"maximize": "YS", "variables": {"C": [0.2, 0.3]}, "confidence": 0.95}
    limit = steel.design(**goals).table.at[0, "YS lower"] - 1
    designs = steel.design(**goals, constraints=f"YS >= {limit}")
    assert designs.table["C"].min() > 0.298
    assert "but only just" in warnings_of(designs)


def test_the_search_leaves_the_data_only_when_trusted_to(steel):
    goals = {"maximize": "YS", "variables": {"C": [0.1, 2.0]}}
    assert steel.design(**goals).table["C"].max() < 0.65
    anywhere = steel.design(**goals, trust="anywhere").table.iloc[0]
    assert (anywhere["C"], anywhere["YS in_domain"]) == (2.0, False)


def test_bounds_wholly_outside_the_data_are_said_and_flagged(steel):
    designs = steel.design({"generations": 30}, maximize="YS", variables={"Cr": [5, 6], "C": [0.1, 2.0]})
    assert "Cr wholly outside the data" in warnings_of(designs)
    assert designs.table["outside_data"].all()
    assert not designs.table["YS in_domain"].any()
    assert designs.table["Cr"].max() == 6
    assert designs.table["C"].max() < 0.65


def test_bounds_that_are_outside_the_data_only_together_are_flagged_too(study, steel):
    table = steel.table.assign(Ni=steel.table["Cr"]).drop(columns="Fe")
    related = study(table, **{"dataset.features": ["Cr", "Ni"], "dataset.targets": ["YS"]})
    designs = related.design(
        {"generations": 2}, maximize="YS", variables={"Cr": [1.8, 1.9], "Ni": [0.2, 0.3]}
    )
    assert "no design within them is near" in warnings_of(designs)
    assert designs.table["outside_data"].all()


def test_limits_hold_together_at_named_conditions(steel, truth):
    limits = ["hot.YS >= 600", "room.EL >= 20", "hot.YS / room.YS >= 0.7"]
    table = steel.design(maximize="room.toughness_index", conditions=ROOM_AND_HOT, constraints=limits).table
    room, hot = (truth(table.assign(test_temperature=table[f"{at}.test_temperature"])) for at in ROOM_AND_HOT)
    assert (hot["YS"] >= 600).all()
    assert (room["EL"] >= 20).all()
    assert (table["chance of all limits"] >= 0.9).all()
    assert table["hot.YS predicted"].to_numpy() == pytest.approx(hot["YS"], abs=20)
    product = table["room.YS predicted"] * table["room.EL predicted"]
    assert table["room.toughness_index"].to_numpy() == pytest.approx(product)


def test_a_value_to_hit_is_hit_and_limits_alone_seek_the_best_chance(steel):
    assert steel.design(hit={"YS": 777}).table.at[0, "YS predicted"] == pytest.approx(777, abs=1)
    banded = steel.design(constraints="750 <= YS <= 810").table.iloc[0]
    assert banded["YS predicted"] == pytest.approx(780, abs=12)


def test_filters_then_weights_then_sorting(steel):
    goals = {
        "maximize": ["YS", "EL"],
        "filters": ["YS * EL >= 20000", "YS >= 850"],
        "weights": {"YS": 1, "EL": 0},
    }
    table = steel.design(**goals, sort_by="EL").table
    passing = table[table["passes_filters"]]
    assert 1 < len(passing) < len(table)
    assert table["passes_filters"].equals(table["YS predicted"] >= 850)
    assert passing.index.tolist() == list(range(len(passing)))
    assert passing["EL predicted"].is_monotonic_decreasing
    assert passing["score"].idxmax() == passing["YS predicted"].idxmax()
    assert not table.loc[len(passing) :, "shortlist"].any()


def test_the_utility_joins_objectives_and_feeds_the_charts(steel):
    reference = {"name": "S355", "YS": 355, "EL": 22, "C": 0.2}
    designs = steel.design({"kind": "utility"}, maximize=["YS", "EL"], minimize="cost", reference=reference)
    assert designs.table["utility"].is_monotonic_decreasing
    assert designs.history["value"].iloc[-1] == pytest.approx(designs.table.at[0, "utility"])
    pairs = designs.pairs.pivot(index="first", columns="second", values="value")
    assert pairs.equals(pairs.T.rename_axis(index="first", columns="second"))
    assert pairs.at["C", "Cr"] > pairs.at["Mo", "Ni"]  # the dear elements
    radar = designs.radar.set_index(["series", "quantity"])
    assert radar.at[("S355", "YS"), "value"] == 355
    assert radar.at[("design 1", "cost"), "value"] == pytest.approx(designs.table.at[0, "cost"])
    assert radar["scaled"].dropna().between(0, 1).all()
    assert designs.differences.query("rank == 1 and column == 'C'")["reference"].item() == "0.2"


def test_aspiration_points_pull_the_front_towards_them(steel):
    def middle(point):
        optimizer = {"kind": "rnsga3", "aspirations": [point], "generations": 25}
        return steel.design(optimizer, maximize=["YS", "EL"]).table["EL predicted"].median()

    assert middle({"YS": 750, "EL": 38}) > middle([1050, 24]) + 5
    assert steel.design({"kind": "rnsga3", "population": 41}, maximize=["YS", "EL"]).failure is None


def test_a_measured_alloy_is_its_own_nearest(steel):
    row = steel.dataset.frame.loc[14]
    fixed = {name: row[name] for name in ["Cr", "Ni", "Mo", "V"]}
    designs = steel.design(
        maximize="YS", base=14, fixed=fixed, variables={"C": [row["C"], row["C"] + 0.01]}, step=0.001
    )
    assert designs.table.at[0, "nearest_row"] == 14
    assert designs.differences.query("rank == 1")["column"].tolist() == ["C", "Fe", "YS", "EL"]


def test_prices_can_be_replaced_and_an_own_cost_column_wins(study, steel):
    best = steel.design(minimize="cost", variables={"Ni": [0.5, 2]}, prices={"Ni": 0}).table.iloc[0]
    assert best["Ni"] == 2
    own = study(steel.table, **{"dataset.derive": {"cost": "5 - Cr"}, "dataset.targets": ["YS"]})
    best = own.design(minimize="cost", variables={"Cr": [0.5, 1.5]}).table.iloc[0]
    assert (best["Cr"], best["cost"]) == (1.5, 3.5)


@pytest.mark.parametrize(
    ("goals", "named"),
    [
        (
            {"constraints": ["EL >= 5", "YS >= 3000"]},
            'meets "YS >= 3000" near the data with a confidence of 90%',
        ),
        ({"constraints": ["EL >= 5", "C + Cr >= 9"]}, 'meets "C + Cr >= 9"'),
        (
            {"constraints": "C >= 1.5", "variables": {"C": [0, 2]}},
            'near the measured alloys meets "C >= 1.5"',
        ),
        ({"filters": ["EL >= 5", "YS >= 3000"]}, 'passes the filter "YS >= 3000"'),
    ],
)
def test_goals_that_no_design_meets_name_the_cause_and_show_the_nearest_miss(steel, goals, named):
    designs = steel.design(maximize="YS", **goals)
    assert named in designs.failure
    assert f"The nearest miss is C = {designs.nearest_miss.at[0, 'C']:g}" in designs.failure
    assert designs.table.empty
    assert list(designs.table.columns[:3]) == ["rank", "score", "shortlist"]


def test_a_target_that_composition_does_not_explain_is_said_to_be_no_guide(study, steel):
    table = steel.table.assign(
        EL=steel.table["test_temperature"] / 30 + np.random.default_rng(1).normal(size=120)
    )
    designs = study(table, model="extra_trees").design({"generations": 2}, maximize=["YS", "EL"])
    assert "EL cannot guide a composition" in warnings_of(designs)
    assert "YS cannot" not in warnings_of(designs)
    assert designs.local_scores["n"].tolist() == [80, 80]


def test_one_alloy_at_the_test_conditions_is_too_few_for_a_verdict(study, steel):
    table = steel.table.copy()
    table.loc[0, "test_temperature"] = 600
    designs = study(table).design({"generations": 2}, maximize="YS", fixed={"test_temperature": 600})
    assert "Fewer than 3 held-out alloys measured YS" in warnings_of(designs)
    assert not designs.local_scores["guides_composition"].any()


def test_with_too_few_alloys_for_intervals_the_chances_are_blank_and_the_run_says_so(study, steel):
    designs = study(steel.table[:24], **{"dataset.targets": ["YS"]}).design(
        minimize="cost", constraints="YS >= 700"
    )
    assert designs.table["chance of YS >= 700"].isna().all()
    assert (designs.table["YS predicted"] >= 700).all()
    assert "too few alloys to calibrate" in warnings_of(designs)


def test_a_seed_repeats(steel):
    first, again, other = (steel.design(seed=seed, maximize=["YS", "EL"]).table for seed in (1, 1, 2))
    assert first.equals(again)
    assert not first.equals(other)


@st.composite
def design_spaces(draw):
    def bounds(top):
        return sorted(draw(st.floats(0, top).map(lambda value: round(value, 3))) for _ in range(2))

    variables = {"C": bounds(0.6), "Cr": bounds(3), "Ni": [0, 3], "Mo": [0, 0.5], "V": [0, 0.1]}
    variables |= {"ferrite": bounds(60), "bainite": [0, 100], "martensite": bounds(80)}
    variables |= {"passes": "data", "quench": ["water", "air"]}
    if draw(st.booleans()):
        variables["Fe"] = [draw(st.sampled_from([90, 95.5, 96.5])), 97]
    steps = {name: draw(st.sampled_from([0.001, 0.005, 0.01, 0.03])) for name in ELEMENTS[:4]}
    steps |= {name: draw(st.sampled_from([0.1, 1, 2, 5])) for name in PHASES}
    return {
        "variables": variables,
        "step": steps | {"default": 0.01},
        "mixtures": {"of": PHASES},
        "at_most": {"count": draw(st.integers(0, 3)), "of": ["Ni", "Mo", "V"]},
        "constraints": [f"Cr_sum + Ni <= {draw(st.integers(2, 6))}", f"YS >= {draw(st.integers(400, 900))}"],
        "trust": draw(st.sampled_from(["near_data", "anywhere"])),
    }


def test_every_exported_row_is_feasible_as_printed(steel):
    checked = []

    @settings(max_examples=18)
    @given(design_spaces())
    def check(goals):
        try:
            designs = steel.design({"population": 16, "generations": 4}, maximize=["YS", "EL"], **goals)
        except UserError as error:
            assert "No multiple of the step" in str(error) or "No design meets the rule" in str(error)
            return
        if designs.failure:
            return
        write_table(designs.table, "designs.csv")
        table = pd.read_csv("designs.csv")
        for name, ends in goals["variables"].items():
            if name in ELEMENTS + PHASES:
                assert table[name].between(*ends).all()
            if name in goals["step"]:
                steps = table[name] / goals["step"][name]
                assert steps.to_numpy() == pytest.approx(steps.round(), abs=1e-6)
        assert table["passes"].isin([1, 2, 3, 4, 5]).all()
        assert table[ELEMENTS].sum(axis=1).to_numpy() == pytest.approx(100, abs=1e-9)
        assert table[PHASES].sum(axis=1).to_numpy() == pytest.approx(100, abs=1e-9)
        assert ((table[["Ni", "Mo", "V"]] > 0).sum(axis=1) <= goals["at_most"]["count"]).all()
        most, least = (float(text.split()[-1]) for text in goals["constraints"])
        assert (table["Cr"] + 2 * table["Mo"] + table["Ni"] <= most + 1e-9).all()

        forecasts = {
            name: model.forecast(read_written("designs.csv")) for name, model in steel.models.chosen.items()
        }
        again = prediction_columns(forecasts, table.index)
        pd.testing.assert_frame_equal(table[again.columns], again)
        level = 0.1 if goals["trust"] == "near_data" else 0.5
        assert (forecasts["YS"].quantile(level) >= least).all()
        checked.append(len(table))

    check()
    assert len(checked) >= 8


def test_designs_on_the_copper_table_sum_to_100(study, real_table):
    real_table("cu_alloys/Cu_alloys_database.csv")
    copper = study(dataset="cu_alloys", model="ridge", budget="quick", validation="holdout")
    table = copper.design(maximize=["hardness", "conductivity"]).table
    elements = table[list(copper.dataset.layout.composition.amounts)]
    assert len(table) > 5
    assert elements.sum(axis=1).to_numpy() == pytest.approx(100, abs=1e-9)
    assert (elements.idxmax(axis=1) == "Cu").all()
    assert (elements > 0).sum(axis=1).max() <= (copper.dataset.frame[elements.columns] > 0).sum(axis=1).max()


def test_limits_at_298_and_873_kelvin_hold_together_on_the_austenitic_table(study, real_table):
    real_table("austenitic_map/STMECH_AUS_SS.xls")
    quick = {"dataset.targets": ["YS"], "validation": "holdout", "budget": "quick"}
    stainless = study(dataset="austenitic", model="lightgbm", **quick)
    conditions = {"room": {"test_temperature": 298}, "hot": {"test_temperature": 873}}
    table = stainless.design(
        minimize="cost", conditions=conditions, constraints=["room.YS >= 220", "hot.YS >= 120"]
    ).table
    assert len(table) >= 5
    for temperature, limit in ((298, 220), (873, 120)):
        forecast = stainless.models.chosen["YS"].forecast(table.assign(test_temperature=float(temperature)))
        assert (forecast.quantile(0.1) >= limit).all()
