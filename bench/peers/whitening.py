"""What the peers of the MLE rows share."""

import numpy as np
from harness import Inputs
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def whitener(inputs: Inputs) -> Floats:
    """Return W such that the rows of x @ W have unit covariance."""
    return np.linalg.inv(np.linalg.cholesky(inputs.load("c"))).T.astype(np.float64, order="C")


def two_centres(inputs: Inputs) -> tuple[Floats, float]:
    """Return v and t such that obs @ v - t is 0 at centre 0 and 1 at centre 1, losing nothing."""
    centers = inputs.load("centers")
    difference = centers[1] - centers[0]
    direction = np.linalg.solve(inputs.load("c"), difference)
    direction /= direction @ difference
    return direction, float(direction @ centers[0])
