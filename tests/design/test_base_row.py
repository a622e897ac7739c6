import numpy as np
import pandas as pd

from alloyflow.design.base_row import typical_row
from alloyflow.tables.dataset import load_dataset
from alloyflow.tables.spec import DatasetSpec


def test_the_commonest_test_condition_comes_before_the_nearest_alloys():
    random = np.random.default_rng(0)
    table = pd.DataFrame({name: random.uniform(0.1, 1.5, 30) for name in ("C", "Mn", "Thickness", "YS")})
    table["Tempering"] = [550] * 8 + [540] * 6 + [300] * 16
    table["Test temperature"] = [500] * 8 + [20] * 22
    dataset = load_dataset(DatasetSpec(targets=["YS"]), frame=table)
    row = typical_row(dataset, ["Thickness", "Test temperature"], {"Tempering": 550}, [], ["YS"])
    assert table.loc[row, ["Tempering", "Test temperature"]].tolist() == [540, 20]
