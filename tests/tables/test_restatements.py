"""A result under a header that says nothing is found by its values."""

import numpy as np
import pytest


@pytest.fixture
def table(steels):
    random = np.random.default_rng(1)
    table = steels(noise=30)
    return table.assign(UTS=table["YS"] + random.uniform(50, 400, 120), EL=random.uniform(8, 25, 120))


@pytest.mark.parametrize(
    ("formula", "restated"),
    [
        ("YS / 6.895", "YS"),
        ("100 - 20 * log(YS)", "YS"),
        ("UTS / 9.81", "UTS"),
        ("100 * YS / UTS", "YS / UTS"),
        ("UTS - YS", "YS - UTS"),
        ("UTS * EL / 1000", "UTS × EL"),
    ],
)
def test_a_restated_result_is_no_input_nor_is_what_rests_on_it(load, table, formula, restated):
    table["q"] = table.eval(formula).round(1).where(table["C"] > 0.3)
    dataset = load(table, derive={"q2": "q * C"})
    assert dataset.inputs == ("C", "Mn", "Cr", "T")
    assert any(f"q, q2 (ranks the rows as {restated} does" in note.text for note in dataset.notes)
    assert any(note.warning and "q, q2. To keep" in note.text for note in dataset.notes)
    assert "q" in load(table, roles={"q": "processing"}).inputs
    assert "q" in load(table, features=["C", "q"]).inputs


@pytest.mark.parametrize("levels", [7, 120])
def test_a_close_follower_may_be_a_cause_so_it_is_kept_with_a_warning(load, table, levels):
    scatter = np.random.default_rng(2).normal(0, 0.14 * table["YS"].std(), 120) * (levels > 7)
    dataset = load(table.assign(q=(table["YS"] + scatter).rank() * levels // 121 / 2))
    assert "q" in dataset.inputs
    assert any(note.warning and "q may give YS away" in note.text for note in dataset.notes)


def test_a_known_cause_stays_an_input_however_well_it_predicts(load, table):
    causes = (
        "Hollomon-Jaffe parameter; HJP; Carbon equivalent; CE; Pcm; CW (%); Strain; Deformation (%); Draw ratio; "
        "Passes; dpa; Depth (mm); d (um); d^-1/2; DAS; Interlamellar spacing; SiC (vol%); Section size; TiB2 (wt%)"
    )
    columns = dict.fromkeys([*causes.split("; "), "q"], table["YS"] / 50)
    inputs = load(table.assign(**columns), units={"YS": "MPa"}).inputs
    assert inputs == ("C", "Mn", "Cr", "T", *causes.split("; "))


def test_a_cause_stays_an_input(load, table):
    strong = table.rename(columns={"T": "q"})
    assert "q" in load(strong).inputs
    swept = table.assign(q=np.tile(np.arange(8) / 2, 15))
    assert "q" in load(swept.assign(YS=100 * swept["q"] + swept["C"])).inputs
    assert "T" in load(table.assign(YS=2000 - table["T"])).inputs
    unnamed = {"x1": table["C"], "x2": table["Mn"], "YS": table["C"] ** 2}
    assert load(unnamed).inputs == ("x1", "x2")
