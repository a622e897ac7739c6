"""SHAP values for a weighted sum of Matérn kernels, to about a part in 500.

A Matérn kernel is an average of RBF kernels of all widths, and those have exact values. Over the distances
that a table spans, a few well-chosen widths do.
"""

import numpy as np
from scipy.optimize import least_squares

from alloyflow.learn.models.gaussian_process_covariance import Kernel
from alloyflow.learn.shap.rbf import rbf_values

_WIDTHS = 6
# In length scales. Beyond it a kernel is as good as zero.
_FARTHEST = 6.0


def matern_values(
    X: np.ndarray, background: np.ndarray, centres: np.ndarray, weights: np.ndarray, kernel: Kernel
) -> np.ndarray:
    diagonal = float(np.linalg.norm(np.ptp(np.vstack([X, background, centres]), axis=0)))
    widths, shares = _as_rbf_kernels(kernel, np.clip(diagonal, 1e-3, _FARTHEST))
    return np.sum(
        [
            rbf_values(X / width, background / width, centres / width, share * weights)
            for width, share in zip(widths, shares, strict=True)
        ],
        axis=0,
    )


def _as_rbf_kernels(kernel: Kernel, farthest: float) -> tuple[np.ndarray, np.ndarray]:
    """Their widths and shares. For given widths, the best shares are a linear fit."""
    distance = farthest * np.geomspace(0.01, 1, 60)
    wanted, _ = kernel(distance**2, False)

    def fitted(log_widths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        bells = np.exp(-0.5 * (distance[:, None] / (farthest * np.exp(log_widths))) ** 2)
        shares = np.linalg.lstsq(bells, wanted)[0]
        return shares, bells @ shares - wanted

    start = np.linspace(-4, 0, _WIDTHS)
    best = least_squares(lambda each: fitted(each)[1], start, bounds=(-7, 4), gtol=None, max_nfev=30).x
    return farthest * np.exp(best), fitted(best)[0]
