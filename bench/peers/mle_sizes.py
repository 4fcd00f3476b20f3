"""The MLE with known, equal sizes as an assignment of vertices to seats."""

import numpy as np
from harness import Inputs, Work
from numpy.typing import ArrayLike
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from whitening import whitener


def prepare(inputs: Inputs) -> Work:
    obs, white = inputs.load("obs"), whitener(inputs)
    centers = inputs.load("centers") @ white
    seats = np.repeat(np.arange(len(centers)), len(obs) // len(centers))

    def work() -> ArrayLike:
        cost = cdist(obs @ white, centers, "sqeuclidean")
        return np.asarray(seats[linear_sum_assignment(cost.take(seats, axis=1))[1]])

    return work
