"""Factor and invert a dense covariance; the answer is the inverse's row sums."""

import numpy as np
from harness import Inputs, Work
from numpy.typing import ArrayLike
from scipy.linalg import blas, lapack


def prepare(inputs: Inputs) -> Work:
    sigma = inputs.load("sigma").T  # in Fortran order, as LAPACK wants it
    ones = np.ones(len(sigma))

    def work() -> ArrayLike:
        factor, _ = lapack.dpotrf(sigma, lower=True)
        inverse, _ = lapack.dpotri(factor, lower=True)
        return np.asarray(blas.dsymv(1.0, inverse, ones, lower=True))

    return work
