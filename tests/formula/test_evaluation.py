import math
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alloyflow.errors import UserError
from alloyflow.formula import Formula, quote
from alloyflow.formula.parser import MOST_CHARACTERS, MOST_NESTING

NAN = np.nan
COLUMNS = {
    "x": np.array([1.0, 2.0, 4.0, NAN]),
    "y": np.array([2, 2, 0, 5]),
    "flag": np.array([1.0, 0.0, NAN, 1.0]),
    "form": pd.Series(["tube", "bar", None, "None"], dtype="str").to_numpy(),
    "UTS (MPa)": np.array([500.0, 600.0, 700.0, 800.0]),
}


def value(text, **functions):
    return Formula(text).evaluate(COLUMNS.__getitem__, functions)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 + 2*3 - 4/8", 6.5),
        ("8/4/2 - 1 - 1", -1),
        ("-2^2", -4),
        ("2^3^2", 512),
        ("2**-1*4", 2),
        ("2^-1^2", 0.5),
        ("--3 + +1", 4),
        ("1.5e2 + .5 + 1.", 151.5),
        ("3 × 2 − 1", 5),
        ("log(exp(2)) + log10(1000)", 5),
        ("negexp(1) + gauss(2)", math.exp(-1) + math.exp(-4)),
        ("sinh(1) + cosh(1) + neg(tanh(0))", math.e),
        ("min(3, 1, 2) + max(1, 5) + clip(9, 0, 4)", 10),
        ("10 * (2 > 1) + (1 > 2)", 10),
        ("`UTS (MPa)` / 100 + x", [6, 8, 11, NAN]),
        ("x / y", [0.5, 1, NAN, NAN]),
        ("sqrt(x - 2)", [NAN, 0, math.sqrt(2), NAN]),
        ("max(x, 2)", [2, 2, 4, NAN]),
        ("where(blank(x), 0, x)", [1, 2, 4, 0]),
        ("where(form == 'tube', y, -y)", [2, -2, 0, -5]),
    ],
)
def test_numbers(text, expected):
    np.testing.assert_allclose(value(text), expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 < x <= 4", "0110"),
        ("x ≥ 2", "0110"),
        ("x != 2", "1010"),
        ("not x == 2", "1011"),
        ("x == y or y == 5 and blank(x)", "0101"),
        ("not x > 1 and y == 2", "1000"),
        ('form == "tube"', "1000"),
        ("form != 'tube'", "0101"),
        ("form in ['bar', 'None']", "0101"),
        ("form not in ('bar')", "1001"),
        ("x + 1 in [2, 5] or y == 5", "1011"),
        ("blank(form)", "0010"),
        ("flag and y > 0", "1001"),
        ("x/y > 100", "0010"),
        ("where(y > 1, 'a', 'b') == 'b'", "0010"),
        ("0.1*x + 0.2*x <= 0.3*x", "1110"),
        ("0.1*x + 0.2*x > 0.3*x", "0000"),
    ],
)
def test_conditions_and_their_violations_agree(text, expected):
    holds = [digit == "1" for digit in expected]
    violation = Formula(text).violation(COLUMNS.__getitem__)
    assert value(text).dtype == bool
    assert value(text).tolist() == holds
    assert (violation <= 0).tolist() == holds
    assert np.isfinite(violation).all()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x >= 3", [2, 1, -1, 1]),
        ("1.5 <= x <= 3", [0.5, -0.5, 1, 1]),
        ("x == 2", [1, 0, 2, 1]),
        ("y >= 10 or y <= -1", [3, 3, 1, 5]),
        ("not y < 3", [1, 1, 3, -2]),
    ],
)
def test_violation_is_the_distance_from_holding(text, expected):
    np.testing.assert_allclose(Formula(text).violation(COLUMNS.__getitem__), expected)


def test_names_come_in_order_without_functions():
    formula = Formula("hot.YS + log(hot.`UTS (MPa)`) + C*wt(N) + C + wt(C) + σ_y")
    assert formula.names == ("hot.YS", "hot.UTS (MPa)", "C", "N", "σ_y")
    assert formula.converted == ("N", "C")
    assert "N" not in formula.unconverted
    assert "C" in formula.unconverted


def test_comparisons_splits_chains_and_ands():
    formula = Formula("(40 <= (a + b)*2 <= 70 and c > 1) and (d < 1 or e < 1)")
    assert [part.text for part in formula.comparisons()] == [
        "40 <= (a + b)*2",
        "(a + b)*2 <= 70",
        "c > 1",
        "(d < 1 or e < 1)",
    ]


def test_values_broadcast():
    values = {"a": np.ones((5, 1)), "b": np.arange(3.0)}
    assert Formula("a + b").evaluate(values.__getitem__).shape == (5, 3)
    assert Formula("a > b").violation(values.__getitem__).shape == (5, 3)


def test_callers_add_functions_and_wt_gets_a_name():
    np.testing.assert_allclose(value("twice(y) + wt(N)", twice=lambda v: 2 * v, wt={"N": 0.5}.get)[0], 4.5)


def test_survives_pickling():
    assert pickle.loads(pickle.dumps(Formula("x + 1"))) == Formula("x + 1")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "formula ends"),
        ("x +", "character 4"),
        ("(x", r"expected '\)'"),
        ("2 x", r"as in 2\*Si"),
        ("x = 2", "=="),
        ("x > 1 & y > 1", "'and'"),
        ("El% > 1", "backticks"),
        ("`x", "closing backtick"),
        ("UTS (y) > 1", "backticks"),
        ("sqr(x)", "Did you mean 'sqrt'"),
        ("log(x, 10)", "one argument"),
        ("max(x)", "two or more"),
        ("wt(x + 1)", "name of one element"),
        ("form + 1", "form is text"),
        ("'x' * 2", "backticks"),
        ("form == 1", "in quotes"),
        ("form < 'z'", "no order"),
        ("x > 1 and y", "y is not true or false"),
        ("x in 3", "a list"),
        ("__import__('os').getcwd()", "not expected"),
    ],
)
def test_mistakes_name_the_way_out(text, message):
    with pytest.raises(UserError, match=message):
        value(text)


def test_long_and_deep_equations_are_read_up_to_the_limits():
    assert value(" + ".join(["0.5*y"] * 5000))[0] == 5000
    assert value("abs(" * MOST_NESTING + "y" + ")" * MOST_NESTING)[0] == 2
    assert value("where(" * 49 + "y" + " > 0, 1, 0)" * 49)[0] == 1


@pytest.mark.parametrize(
    "text",
    [
        "(" * 5000,
        "-" * 5000 + "x",
        "not " * 5000 + "x",
        "2^" * 5000 + "2",
        "(" * 90 + "y" + "*2 + 1)" * 90,
        "1" * (MOST_CHARACTERS + 1),
    ],
    ids=["brackets", "signs", "nots", "powers", "first operands", "length"],
)
def test_text_past_a_limit_is_refused_in_a_short_message(text):
    with pytest.raises(UserError, match="limit") as refusal:
        Formula(text)
    assert len(str(refusal.value)) < 400


PIECES = (
    "x y form flag 1 0.5 1e999 'bar' ( ) [ ] , + - * / ^ < >= == != and or not in min( where( blank( log("
)
LEAVES = st.sampled_from(["x", "y", "form", "flag", "1", "0", "'bar'"])
SHAPES = ["({} + {})", "{} == {}", "{} < {}", "({} or {})", "not {}", "-{}", "blank({})", "min({}, {})"]
WELL_FORMED = st.recursive(
    LEAVES,
    lambda inner: st.builds(
        str.format, st.sampled_from([*SHAPES, "where({}, {}, {})", "({} in [{}, {}])"]), inner, inner, inner
    ),
    max_leaves=9,
)


@settings(max_examples=300)
@given(st.text() | st.lists(st.sampled_from(PIECES.split()), max_size=9).map(" ".join) | WELL_FORMED)
def test_any_text_gives_a_value_or_a_user_error(text):
    try:
        result = Formula(text).evaluate(lambda name: COLUMNS.get(name, COLUMNS["x"]))
    except UserError as error:
        assert "formula" in str(error)
    else:
        assert result.shape in ((), (4,))


@given(st.text(min_size=1) | st.sampled_from(["and", "in", "not in", "a`b", "2x", "log"]))
def test_any_name_can_be_quoted(name):
    assert Formula(f"1 + {quote(name)}").names == (name,)


@given(st.lists(st.tuples(st.sampled_from(["+", "-", "*", "/", "*-", "- -"]), st.integers(1, 9)), max_size=8))
def test_arithmetic_agrees_with_python(steps):
    text = "2**2" + "".join(f"{operator}{number}" for operator, number in steps)
    assert value(text) == pytest.approx(eval(text))
