import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from alloyflow.report.numbers import brief, exact, number, percent, score


@pytest.mark.parametrize(
    ("write", "value", "text"),
    [
        (number, 1234.4, "1234"),
        (number, 9.996, "10.0"),
        (number, -0.012345, "−0.0123"),
        (number, 2.5e9, "2.50e9"),
        (number, math.nan, "–"),
        (brief, 100.0, "100"),
        (brief, 0.2500, "0.25"),
        (brief, 1e-10, "1e−10"),
        (exact, 0.1 + 0.2, "0.3"),
        (exact, 16.4215, "16.4215"),
        (score, 0.9962, "0.996"),
        (score, -0.001, "0.00"),
        (percent, 0.999, ">99%"),
        (percent, 0.001, "<1%"),
    ],
)
def test_values_read_as_a_person_would_write_them(write, value, text):
    assert write(value) == text


@given(st.floats(-1e300, 1e300, allow_subnormal=False))
def test_a_printed_number_is_within_half_a_percent(value):
    assert float(number(value).replace("−", "-")) == pytest.approx(value, rel=0.005, abs=0)
