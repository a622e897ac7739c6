import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from alloyflow.wording import count, exact, figure, listed, some


@pytest.mark.parametrize(
    ("write", "value", "text"),
    [
        (figure, 5341.2, "5341"),
        (figure, 0.012345, "0.0123"),
        (figure, 8.0, "8"),
        (figure, 99.96, "100"),
        (figure, -2.351e-9, "-2.35e-9"),
        (figure, 2e10, "2e10"),
        (figure, math.nan, ""),
        (exact, 0.1 + 0.2, "0.3"),
        (exact, 1e-7, "0.0000001"),
        (exact, 1200.0, "1200"),
        (exact, -0.0, "0"),
        (exact, -math.inf, "-inf"),
        (exact, "water", "water"),
        (some, "abc", "a, b, c"),
        (some, ["C, wt.%", "Mn"], "C, wt.%; Mn"),
        (some, "abcdefghij", "a, b, c, d, e, f, g, h and 2 more"),
        (listed, "", ""),
        (listed, "a", "a"),
        (listed, "abc", "a, b and c"),
        (lambda items: listed(items, most=3), "abcd", "a, b and 2 more"),
        (lambda number: count(number, "row"), 1, "1 row"),
        (lambda number: count(number, "row"), 1200, "1,200 rows"),
    ],
)
def test_values_read_as_a_person_would_write_them(write, value, text):
    assert write(value) == text


@given(st.floats(-1e300, 1e300, allow_subnormal=False))
def test_a_number_reads_back_as_closely_as_promised(value):
    assert float(figure(value)) == pytest.approx(value, rel=0.005, abs=0)
    assert float(exact(value)) == pytest.approx(value, rel=1e-11, abs=0)
