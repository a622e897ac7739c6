import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.stats import chi2, f_oneway

from alloyflow.tables.missing import describe_missing


def normal_table(rows, columns, seed=0):
    random = np.random.default_rng(seed)
    return pd.DataFrame(random.normal(size=(rows, columns)) + random.normal(size=(rows, 1)))


def blanked(table, share, seed=0):
    return table.mask(np.random.default_rng(seed + 1000).random(table.shape) < share)


def test_shares_and_patterns_by_hand():
    table = pd.DataFrame({"C": [1, None, None, 4], "Mn": [1, 2, 3, 4], "quench": ["oil", None, None, None]})
    missing = describe_missing(table)
    assert (missing.cell_share, missing.row_share, missing.column_share) == (5 / 12, 3 / 4, 2 / 3)
    assert missing.by_column.to_dict() == {"C": 0.5, "Mn": 0, "quench": 0.75}
    assert (missing.n_patterns, missing.mcar_p) == (3, None)


@pytest.mark.parametrize(
    "table", [normal_table(20, 3), pd.DataFrame({"form": ["bar", None]}), pd.DataFrame()]
)
def test_with_no_numeric_blank_there_is_no_test(table):
    assert describe_missing(table).mcar_p is None


def test_with_one_gappy_column_of_two_littles_test_is_an_analysis_of_variance():
    table = normal_table(60, 2)
    gap = (table[0] > 0.8) | (table.index % 4 == 0)
    f = f_oneway(table[0][gap], table[0][~gap]).statistic
    missing = describe_missing(table.assign(gappy=table[1].mask(gap)).drop(columns=1))
    assert (missing.mcar_statistic, missing.mcar_degrees) == (pytest.approx(60 * f / (58 + f), rel=1e-4), 1)


def test_littles_statistic_equals_that_from_a_directly_maximised_likelihood():
    table = blanked(normal_table(80, 3), 0.25).dropna(how="all")
    groups = [rows.dropna(axis=1) for _, rows in table.groupby([table[c].isna() for c in table])]
    groups = [(rows.columns.to_numpy(), rows.to_numpy()) for rows in groups]

    def parts(theta):
        root = np.zeros((3, 3))
        root[np.tril_indices(3)] = theta[3:]
        return [(rows - theta[known], (root @ root.T)[np.ix_(known, known)]) for known, rows in groups]

    def deviance(theta):
        return sum(
            len(r) * np.linalg.slogdet(s)[1] + np.sum(r.T * np.linalg.solve(s, r.T)) for r, s in parts(theta)
        )

    best = minimize(deviance, [0, 0, 0, 1, 0, 1, 0, 0, 1]).x
    statistic = sum(len(r) * r.mean(axis=0) @ np.linalg.solve(s, r.mean(axis=0)) for r, s in parts(best))
    degrees = sum(len(known) for known, _ in groups) - 3
    missing = describe_missing(table * [1e-3, 1, 1e3])
    assert (missing.mcar_statistic, missing.mcar_degrees) == (pytest.approx(statistic, rel=1e-3), degrees)
    assert missing.mcar_p == pytest.approx(chi2.sf(statistic, degrees), rel=1e-2)


def test_amounts_that_add_up_to_100_raise_no_false_alarm():
    def p(seed):
        table = normal_table(150, 4, seed)
        return describe_missing(blanked(table.assign(rest=100 - table.sum(axis=1)), 0.15, seed)).mcar_p

    assert 0.3 < np.mean([p(seed) for seed in range(12)]) < 0.7


def test_blanks_that_follow_another_column_are_found_in_a_long_wide_table():
    table = normal_table(3000, 80)
    table[79] = table[79].mask(table[0] > 1)
    missing = describe_missing(table)
    assert missing.mcar_p < 1e-6
    # Two patterns over the 50 columns that are read.
    assert missing.mcar_degrees == 49
