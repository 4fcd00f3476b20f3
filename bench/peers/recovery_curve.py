"""A recovery curve for one common factor and the centres ±mu, sorting at each point."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from harness import Inputs, Work
from numpy.typing import NDArray

RHO = 0.5
TRIALS = 200

Floats = NDArray[np.float64]


def mle(obs: Floats, mu: Floats) -> NDArray[np.bool_]:
    """Whether each vertex has label 1, centre -mu, for each row of obs and its mu."""
    n = obs.shape[1]
    shared = RHO / (1 - RHO + RHO * n)
    ordered = np.sort(obs, axis=1)
    # The objective when the lowest `count` vertices get label 1, less that for none, over 4 mu.
    objective = np.cumsum(ordered, axis=1)
    count = np.arange(1.0, n + 1)
    objective -= shared * count * (objective[:, -1:] + mu * (count - n))
    best = objective.argmin(axis=1, keepdims=True)
    cut = np.take_along_axis(ordered, best, axis=1)
    cut[np.take_along_axis(objective, best, axis=1) > 0] = -np.inf
    return obs <= cut


def prepare(inputs: Inputs) -> Work:
    n = inputs.size
    separation_at_one = 4 / (1 - RHO) * (1 - RHO / (1 - RHO + RHO * n))
    mu = np.sqrt(inputs.load("grid") * np.log(n) / separation_at_one)[:, None]
    labels = mle(inputs.load("obs").T, np.ones((1, 1)))[0]

    def trial(number: int) -> NDArray[np.bool_]:
        rng = np.random.default_rng([1, number])
        truth = rng.permutation(n) < n // 2
        noise = np.sqrt(1 - RHO) * rng.standard_normal(n) + np.sqrt(RHO) * rng.standard_normal()
        obs = mu * np.where(truth, -1.0, 1.0) + noise
        return np.asarray((mle(obs, mu) == truth).all(axis=1))

    def work() -> Floats:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            rates = np.mean(list(pool.map(trial, range(TRIALS))), axis=0)
        return np.concatenate([rates, labels])

    return work
