import numpy as np
import pandas as pd
import pytest

from alloyflow.errors import UserError
from alloyflow.formula import Formula
from alloyflow.tables.dataset import load_dataset, read_like
from alloyflow.tables.layout import Layout
from alloyflow.tables.spec import DatasetSpec
from alloyflow.tables.write import write_table

nan = np.nan
INPUTS = ("C (wt%)", "Mn (wt%)", "Cr (wt%)", "Quench", "Tempering temperature (°C)")


def said(dataset):
    return "\n".join(note.text for note in dataset.notes)


def test_the_table_and_its_targets_are_enough(load, heats):
    dataset = load(heats)
    assert (dataset.targets, dataset.inputs) == (("YS (MPa)",), INPUTS)
    assert dataset.alloy.tolist() == np.repeat(range(8), 3).tolist()
    assert "Left out: Heat (labels); UTS (MPa) (measured results)." in said(dataset)
    assert Layout.model_validate_json(dataset.layout.model_dump_json()) == dataset.layout


def test_results_counters_folds_and_constants_are_no_inputs(load, heats):
    noise = np.random.default_rng(0).random(24)
    table = heats.assign(n=np.arange(24), part=[0, 1] * 12, Zr=0, q=noise, q_max=noise + 1, z=noise[::-1])
    derive = {
        "ratio": "YS/UTS",
        "twice": "2*ratio",
        "half_uts": "UTS/2",
        "CE": "C + Mn/6",
        "of_fold": "part + C",
    }
    dataset = load(table, targets=["YS", "q"], fold_column="part", derive=derive)
    assert dataset.inputs == (*INPUTS, "z", "CE")


def test_what_a_derived_target_is_made_of_is_no_input(load, heats):
    table = heats.assign(x=np.linspace(1, 2, 24))
    assert load(table, targets=["y"], derive={"y": "x*C", "x2": "x^2"}).inputs == INPUTS


def test_the_user_may_name_a_result_but_not_a_target(load, heats):
    assert load(heats, features=["UTS", "C"]).inputs == ("UTS (MPa)", "C (wt%)")
    with pytest.raises(UserError, match="'b' is a target or rests on one"):
        load(heats, targets=["a"], derive={"a": "log(YS)", "b": "a + 1"}, features=["b"])


def test_where_keeps_row_numbers_and_reads_short_and_derived_names(load, heats):
    dataset = load(
        heats,
        targets=["proof"],
        columns={"proof": "YS", "T": "Tempering temperature"},
        derive={"hot": "T >= 400"},
        where=["hot", "Quench == 'water'"],
    )
    assert dataset.frame.index.tolist() == [4, 7, 8, 11, 16, 19, 20, 23]
    assert dataset.layout.find("proof").label == "proof (MPa)"
    assert '"hot" keeps 16 of 24 rows.' in said(dataset)


def test_blanks_that_are_filled_or_left_unknown_are_counted(load):
    table = {"Cu": [70, 90, 80], "Zn": [30, nan, 10], "Sn": [nan, 10, 10], "P": [nan, 0.01, 0.02]}
    text = said(load(table | {"time": [1, nan, nan], "YS": [200, 250, 300]}, blanks={"time": 0}))
    assert "Read blanks as 0 where the composition closes without them: Zn (1), Sn (1)." in text
    assert "time: filled 2 blanks with 0" in text
    assert "which the model is told: P (1)." in text


def test_a_coded_category_compares_by_name_or_by_code(load, heats):
    table, names = heats.assign(form=[1, 2, 3] * 8), {"form": {1: "tube", 2: "plate"}}
    for condition in ("form == 'plate'", "form == 2"):
        assert load(table, categories=names, where=condition).frame.index.tolist() == list(range(1, 24, 3))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"targets": ["UTs"]}, "dataset.targets: .* Did you mean 'UTS'"),
        ({"targets": []}, "Name the columns to predict, from: YS, UTS"),
        ({"targets": ["Quench"]}, "holds text"),
        ({"ignore": ["Quenh"]}, "dataset.ignore: .* 'Quench'"),
        ({"group": "heat"}, "dataset.group: .* 'Heat'"),
        ({"columns": {"T": "Tempering temp"}}, "dataset.columns.T: .* Did you mean"),
        ({"units": {"Mnn": "ppm"}}, "dataset.units: .* 'Mn'"),
        ({"blanks": {"YS": 0}}, "A target is never filled"),
        ({"blanks": {"Cr": "zero"}}, "Give a number, unknown or impute"),
        ({"derive": {"x": "Crr + 1"}}, "dataset.derive.x: .* 'Cr'"),
        ({"where": "Quench == 'Water'"}, "none of the 24 rows .* holds 'water'"),
        ({"derive": {"CE": "CE + 0.1"}}, "dataset.derive.CE: .* derived by it or after it"),
        ({"balance": "Iron"}, "dataset.balance"),
    ],
)
def test_mistakes_name_the_key_and_the_way_out(load, heats, keys, message):
    with pytest.raises(UserError, match=message):
        load(heats, **keys)


def test_a_group_column_replaces_composition_and_its_blanks_fall_back_on_it(load, heats):
    table = heats.assign(source=["a"] * 5 + [None] + ["b"] * 15 + [None] * 3)
    assert load(table, group="source").alloy.tolist() == [0] * 6 + [1] * 15 + [2] * 3


def test_the_group_column_is_no_input(load, heats):
    table = heats.assign(part=np.repeat([1.5, 2.5, 7.5, 4.5], 6))
    assert load(table).inputs == (*INPUTS, "part")
    assert load(table, group="part").inputs == INPUTS


def test_without_a_composition_equal_inputs_are_a_group(load):
    dataset = load({"x": [1, 1, 2, 2], "t": [5, 5, 5, 6], "YS": [1, 2, 3, 4]})
    assert dataset.alloy.tolist() == [0, 0, 1, 2]
    assert "identical inputs" in said(dataset)


def test_formulas_convert_and_refuse_mixed_units(read):
    table = read({"C": [0.1], "Cr": [18], "Mo": [2], "N (ppm)": [500]})

    def value(text, **extra):
        return table.layout.evaluate(Formula(text), table.frame, extra)

    assert value("C + wt(N)") == pytest.approx(0.15)
    assert value("PREN") == pytest.approx(18 + 6.6 + 0.8)
    assert value("Fe") == pytest.approx(79.85)
    assert value("N < 600 and C < 0.2")
    assert value("YS - Cr", YS=np.array([[20.0], [30.0]])).tolist() == [[2], [12]]
    assert table.layout.sources(Formula("PREN + YS")) == ("Cr", "Mo", "N (ppm)")
    with pytest.raises(UserError, match=r"mixes C in wt% with N in ppm. Write wt\(N\)"):
        value("C + N")


def test_a_filled_in_sheet_of_experiments_joins_the_table(heats):
    heats.to_excel("old.xlsx", index=False, startrow=2)
    sheet = heats.tail(2).drop(columns="Heat").rename(columns={"YS (MPa)": "proof", "C (wt%)": "C"})
    extras = {"experiment": [1, 2], "Fe": 90, "cost": 2, "CE": 1, "proof predicted": 1, "UTS (MPa) lower": 1}
    write_table(sheet.assign(Nb=0.03, **extras), "new.csv")
    keys = {"header": 2, "columns": {"proof": "YS (MPa)"}, "derive": {"CE": "C + Mn/6"}, "group": "Heat"}
    dataset = load_dataset(DatasetSpec(path=["old.xlsx", "new.csv"], targets=["proof", "UTS"], **keys))
    assert dataset.inputs == (*INPUTS, "Nb", "CE")
    assert dataset.frame.loc[24:, "proof"].tolist() == heats["YS (MPa)"].tail(2).tolist()
    assert dataset.alloy.loc[24:].tolist() == [7, 7]


def test_a_later_file_in_another_unit_is_refused(save):
    paths = [save("Cr,T (K),YS\n1,300,5\n", "a.csv"), save("Cr,T (°C),YS\n1,20,5\n", "b.csv")]
    with pytest.raises(UserError, match=r"b.csv gives 'T \(°C\)' in °C, but 'T \(K\)' is in K"):
        load_dataset(DatasetSpec(path=paths, targets="YS"))


def test_a_later_file_may_give_elements_where_the_first_has_strings(save):
    paths = [
        save("formula,HV\nAlNi,400\nCoNi3,200\n", "a.csv"),
        save("formula,Al,Co,Ni,HV\n,10,0,90,300\n", "b.csv"),
    ]
    frame = load_dataset(DatasetSpec(path=paths, targets="HV")).frame
    assert frame[["Al", "Co", "Ni"]].to_numpy().tolist() == [[50, 0, 50], [0, 25, 75], [10, 0, 90]]


def test_a_test_table_shares_ids_only_with_the_same_alloy(load, heats):
    heats.iloc[[5, 21, 22]].to_csv("test.csv", index=False)
    dataset = load(heats.head(18), test="test.csv")
    assert dataset.test_alloy.tolist() == [1, 6, 6]
    assert "has 1 row of alloys seen in training" in said(dataset)


def test_new_rows_follow_the_rules_of_the_table(load, heats):
    dataset = load(heats, blanks={"Cr": 0}, derive={"CE": "C + Mn/6"}, columns={"T": "Tempering temperature"})
    rows = {
        "id": ["007"],
        "T": [500],
        "Carbon": ["0,2"],
        "Mn": [1.2],
        "Cr": [nan],
        "Quench": ["oil"],
        "Nb": [0.1],
    }
    frame, notes = read_like(pd.DataFrame(rows), dataset.layout, dataset.inputs, keep_extras=True)
    assert frame.loc[0, list(dataset.inputs)].tolist() == [0.2, 1.2, 0, "oil", 500, 0.4]
    assert frame.loc[0, "id"] == "007"
    assert any("know nothing of Nb" in note.text for note in notes)
    with pytest.raises(UserError, match=r"lacks the columns 'Mn \(wt%\)', 'T'"):
        read_like(pd.DataFrame(rows).drop(columns=["T", "Mn"]), dataset.layout, dataset.inputs)


def test_new_rows_may_be_strings_but_not_of_unknown_elements(load, save):
    dataset = load({"formula": ["AlNi", "CoNi3"], "YS": [1, 2]})
    frame, _ = read_like(save("formula\nAl3Co\n"), dataset.layout, dataset.inputs)
    assert frame.loc[0, ["Al", "Co", "Ni"]].tolist() == [75, 25, 0]
    with pytest.raises(UserError, match="Ti in row 0"):
        read_like(save("formula\nNiTi\n"), dataset.layout, dataset.inputs)


def test_rows_can_be_held_out_by_a_condition(load, heats):
    dataset = load(heats, test_where="C > 0.65")
    assert (dataset.frame.index.tolist(), dataset.test.index.tolist()) == (
        list(range(18)),
        list(range(18, 24)),
    )
    assert dataset.test_alloy.tolist() == [6, 6, 6, 7, 7, 7]
    with pytest.raises(UserError, match=r"dataset\.test_where: no row meets"):
        load(heats, test_where="C > 5")


def test_like_findings_share_a_line(load):
    dataset = load({"S": ["<0.002", 0.01], "Nb": ["<0.01", 0.03], "YS": [1, 2]})
    assert "(dataset.below_limit): S 1, such as '<0.002'; Nb 1, such as '<0.01'." in said(dataset)


@pytest.mark.parametrize(
    ("keys", "way_out"),
    [
        ({"targets": ["Rp0.2"]}, "Did you mean 'YS' or 'Rt0,5'?"),
        ({"targets": ["YS,UTS"]}, "in brackets, as [YS,UTS]"),
        ({"targets": ["Rt0"]}, 'quotes of its own, as ["Rt0,5"]'),
        ({"where": ["Quench == water"]}, "Text needs quotes, as 'water'"),
    ],
)
def test_a_name_that_is_no_column_gets_what_was_meant(load, heats, keys, way_out):
    with pytest.raises(UserError) as caught:
        load(heats.assign(**{"Rt0,5": 1.0}), **keys)
    assert way_out in str(caught.value)
