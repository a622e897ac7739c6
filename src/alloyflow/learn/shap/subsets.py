"""Every subset of some inputs, in the one order that the SHAP methods share."""

import numpy as np


def subsets(inputs: int) -> np.ndarray:
    """Subset × input: whether the subset holds it. Row k holds the inputs whose bits are set in k."""
    return (np.arange(2**inputs)[:, None] >> np.arange(inputs) & 1).astype(bool)
