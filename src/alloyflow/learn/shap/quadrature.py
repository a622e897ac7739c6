"""The Shapley value as an integral.

Let each other input be present with chance t. The mean effect of adding one input, integrated over t from
0 to 1, is that input's Shapley value. Where a model is a sum of products over its inputs, the mean effect
is a polynomial in t, which Gauss–Legendre quadrature integrates exactly.
"""

from functools import cache
from math import ceil, sqrt

import numpy as np
from scipy.special import roots_sh_legendre

Quadrature = tuple[np.ndarray, np.ndarray]


@cache
def chances_and_weights(factors: int) -> Quadrature:
    """The values of t, and their weights, for products of this many factors."""
    # Past 36 factors, fewer points than the degree asks for already reach the limit of double precision.
    return roots_sh_legendre(max(1, min(ceil(factors / 2), ceil(3 * sqrt(factors)))))
