"""The MLE for lattice noise as a minimum cut, by SciPy's maximum flow."""

import math

import numpy as np
from harness import Inputs, Work
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order, maximum_flow
from whitening import two_centres

RHO = 0.95
SCALE = 1e6  # SciPy's capacities are 32-bit integers


def prepare(inputs: Inputs) -> Work:
    obs = inputs.load("obs")
    direction, offset = two_centres(inputs)
    n, side = len(obs), math.isqrt(len(obs))
    path = sparse.diags_array([1.0, 1.0], offsets=[-1, 1], shape=(side, side))
    adjacency = sparse.csr_array(sparse.kronsum(path, path))
    adjacency.eliminate_zeros()
    degrees = adjacency.sum(axis=1)
    precision = sparse.csr_array(sparse.diags_array(degrees) - RHO * adjacency)
    links = (adjacency * round(RHO * SCALE)).astype(np.int32)
    links.resize((n + 2, n + 2))
    source, sink, vertices = n, n + 1, np.arange(n)

    def work() -> ArrayLike:
        # The objective is the sum of cost over label 1, plus RHO for each cut link.
        cost = (1 - RHO) * degrees - 2 * (precision @ (obs @ direction - offset))
        ends = np.where(cost < 0, source, vertices), np.where(cost < 0, vertices, sink)
        capacity = np.rint(np.abs(cost) * SCALE).astype(np.int32)
        network = links + sparse.csr_array((capacity, ends), shape=links.shape)
        residual = network - maximum_flow(network, source, sink).flow
        residual.eliminate_zeros()
        labels = np.zeros(n + 2, np.int64)
        labels[breadth_first_order(residual, source, return_predecessors=False)] = 1
        return labels[:n]

    return work
