import numpy as np
import pytest
from scipy.spatial.distance import cdist

from alloyflow.learn.domain import _distance_to_nearest


@pytest.mark.parametrize("measured", [1, 2, 3000])
def test_the_distance_is_the_mean_of_the_three_least(measured):
    rng = np.random.default_rng(0)
    reference = rng.normal(size=(measured, 7))
    points = np.vstack([reference[:5], rng.normal(size=(200, 7)), np.full((1, 7), 1e6)])
    expected = np.sort(cdist(points, reference))[:, :3].mean(axis=1)
    np.testing.assert_allclose(_distance_to_nearest(points, reference), expected, rtol=1e-12)
