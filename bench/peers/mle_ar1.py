"""The Viterbi recursion for AR(1) noise, compiled by Numba."""

import numba
import numpy as np
from harness import Inputs, Work
from numpy.typing import NDArray
from whitening import Floats, whitener

PHI = 0.9


@numba.njit(fastmath=True)
def viterbi(y: Floats, centers: Floats, phi: float) -> NDArray[np.int64]:
    n, p = y.shape
    k = len(centers)
    step = np.empty((k, k))
    value, leave, along = np.empty(k), np.empty(k), np.empty(k)
    for b in range(k):
        value[b] = (1 - phi * phi) * np.sum((y[0] - centers[b]) ** 2)
        for a in range(k):
            step[b, a] = np.sum((centers[b] - phi * centers[a]) ** 2)
    back = np.zeros((n, k), np.uint8)
    for j in range(1, n):
        for a in range(k):
            pull = 0.0
            for i in range(p):
                pull += 2 * (y[j, i] - phi * y[j - 1, i]) * centers[a, i]
            along[a], leave[a] = pull, value[a] + phi * pull
        for b in range(k):
            best, least = 0, leave[0] + step[b, 0]
            for a in range(1, k):
                if leave[a] + step[b, a] < least:
                    best, least = a, leave[a] + step[b, a]
            value[b], back[j, b] = least - along[b], best
    labels = np.empty(n, np.int64)
    labels[n - 1] = np.argmin(value)
    for j in range(n - 1, 0, -1):
        labels[j - 1] = back[j, labels[j]]
    return labels


def prepare(inputs: Inputs) -> Work:
    obs, white = inputs.load("obs"), whitener(inputs)
    centers = inputs.load("centers") @ white
    viterbi(obs[:10] @ white, centers, PHI)
    return lambda: viterbi(obs @ white, centers, PHI)
