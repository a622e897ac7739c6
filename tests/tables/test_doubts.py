import numpy as np
import pytest


def warnings(dataset):
    return [note.text for note in dataset.notes if note.warning]


def test_a_sound_table_raises_no_doubt(load, heats):
    assert warnings(load(heats, targets=["YS", "UTS"])) == []


@pytest.mark.parametrize(
    ("column", "value", "doubt"),
    [
        ("UTS (MPa)", 18000, "UTS (MPa) is far from its neighbours: 18000 in row 7."),
        ("YS (MPa)", 110, "YS (MPa) is far from its neighbours: 110 in row 7."),
        ("UTS (MPa)", 790, "UTS (MPa) is below YS (MPa): 790 in row 7."),
        ("Mn (wt%)", -1, "Mn (wt%) cannot be negative: -1 in row 7."),
        ("Mn (wt%)", 150, "The composition does not add up"),
        ("Tempering temperature (°C)", -300, "Tempering temperature (°C) is below absolute zero"),
    ],
)
def test_a_slip_is_reported_by_row(load, heats, column, value, doubt):
    heats.loc[7, column] = value
    dataset = load(heats, targets=["YS", "UTS"])
    assert any(text.startswith(doubt) for text in warnings(dataset))
    assert dataset.frame.loc[7, column] == value


def test_a_run_repeats_only_the_doubts_that_bear_on_it(load, heats):
    heats.loc[7, "UTS (MPa)"] = 18000
    assert warnings(load(heats, targets=["YS"])) == []


def test_a_short_total_is_doubtful_unless_a_blank_explains_it(load):
    table = {"Cu": [70.0] * 20, "Zn": [np.nan, 20, *[30.0] * 18], "YS": np.linspace(200, 300, 20)}
    assert warnings(load(table)) == ["The composition does not add up to 100%: 90 in row 1."]


def test_a_target_piled_on_set_points(load):
    energy = [100] * 15 + [28] * 10 + list(range(30, 65))
    (text,) = warnings(load({"Ni": np.linspace(0, 3, 60), "KV": energy}, targets=["KV"]))
    assert text.startswith("KV is exactly 100 or 28 in 25 of 60 rows")


def test_an_input_that_the_user_keeps_though_it_gives_the_target_away(load, heats):
    (text,) = warnings(load(heats.assign(reading=heats["YS (MPa)"] / 3), roles={"reading": "other"}))
    assert text.startswith("reading may give YS (MPa) away")
