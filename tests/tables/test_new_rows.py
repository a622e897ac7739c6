from pathlib import Path

import pandas as pd
import pytest

from alloyflow.errors import UserError
from alloyflow.tables.dataset import load_dataset, read_like
from alloyflow.tables.new_rows import foreign_elements
from alloyflow.tables.spec import DatasetSpec


def read_again(path, dataset, **file_keys):
    return read_like(path, dataset.layout, dataset.inputs, **file_keys)[0]


def test_a_file_without_a_header_gets_the_names_of_the_run(steels):
    table = steels(alloys=5)
    table.to_csv("bare.txt", header=False, index=False, sep=" ")
    table[["T", "Cr", "Mn", "C"]].to_csv("named.csv", index=False)
    dataset = load_dataset(DatasetSpec(path="bare.txt", header=list(table), targets="YS"))
    for path in ("bare.txt", "named.csv"):
        assert read_again(path, dataset)["T"].tolist() == table["T"].tolist()


def test_the_sheet_of_the_run_is_read_unless_another_is_named(steels):
    old, new = steels(alloys=5, seed=1), steels(alloys=5, seed=2)
    with pd.ExcelWriter("heats.xlsx") as book:
        old.to_excel(book, sheet_name="old", index=False)
        new.to_excel(book, sheet_name="new", index=False)
    dataset = load_dataset(DatasetSpec(path="heats.xlsx", sheet="new", targets="YS"))
    assert read_again("heats.xlsx", dataset)["C"].tolist() == new["C"].tolist()
    assert read_again("heats.xlsx", dataset, sheet="old")["C"].tolist() == old["C"].tolist()


def test_an_ambiguous_number_can_be_settled_but_the_rules_cannot_change(steels):
    dataset = load_dataset(DatasetSpec(targets="YS"), frame=steels(alloys=5))
    Path("new.csv").write_text("C;Mn;Cr;T\n1;1,250;2;500\n")
    assert read_again("new.csv", dataset, decimal=",")["Mn"].item() == 1.25
    with pytest.raises(UserError, match="'blanks' is no key"):
        read_again("new.csv", dataset, blanks={"Mn": 0})


def test_a_category_is_one_however_the_table_or_new_rows_spell_it(load):
    quench = ["water", "water", "Water.", "\uff57\uff41\uff54\uff45\uff52", "Oil"]
    dataset = load({"Mn": [1, 1.2, 1.4, 1.6, 1.8], "Quench": quench, "YS": [300, 320, 310, 350, 280]})
    assert dataset.frame["Quench"].tolist() == ["water"] * 4 + ["Oil"]
    new = pd.DataFrame({"Mn": 1.0, "Quench": ["WATER", "oil", "brine"]})
    assert read_like(new, dataset.layout, dataset.inputs)[0]["Quench"].tolist() == ["water", "Oil", "brine"]


def test_the_rows_with_an_element_that_the_table_lacks_are_known(load, heats):
    dataset = load(heats)
    new = heats.head(3).assign(Nb=[0, 0.05, None], Ti=0, Fe=97)
    rows, _ = read_like(new, dataset.layout, dataset.inputs, keep_extras=True)
    assert foreign_elements(rows, dataset.layout).to_dict("list") == {"Nb": [False, True, False]}
