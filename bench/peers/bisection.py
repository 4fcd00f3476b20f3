"""Planted bisections: skip-sampling, a loose eigsh, and balanced majority steps."""

import numpy as np
from harness import Inputs, Work
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, eigsh


def successes(trials: int, p: float, rng: np.random.Generator) -> NDArray[np.int64]:
    """The positions of the successes among Bernoulli trials, ascending."""
    mean = trials * p
    gaps = rng.standard_exponential(int(mean + 8 * np.sqrt(mean) + 8))
    gaps *= -1 / np.log1p(-p)
    at = np.cumsum(gaps.astype(np.int64) + 1) - 1
    return at[: np.searchsorted(at, trials)]


def sample(n: int, p: float, q: float, rng: np.random.Generator) -> csr_array:
    """One entry for each edge, with the first n vertices on one side."""
    # The two triangles of one square serve the two sides.
    i, j = (x.astype(np.int32) for x in np.divmod(successes(n * n, p, rng), n))
    across_i, across_j = (x.astype(np.int32) for x in np.divmod(successes(n * n, q, rng), n))
    first, second = i < j, i > j
    # Rows are ascending within a block, so no sort is needed: the edges across
    # are stored in the second side's rows, and added to it.
    within = compressed(np.concatenate([i[first], i[second] + n]), np.concatenate([j[first], j[second] + n]), 2 * n)
    return within + compressed(across_i + n, across_j, 2 * n)


def compressed(rows: NDArray[np.int32], columns: NDArray[np.int32], order: int) -> csr_array:
    starts = np.searchsorted(rows, np.arange(order + 1, dtype=np.int32)).astype(np.int32)
    return csr_array((np.ones(len(rows), np.float32), columns, starts), shape=(order, order))


def halve(scores: NDArray[np.float32]) -> NDArray[np.float32]:
    half = len(scores) // 2
    sides = np.ones(len(scores), np.float32)
    sides[np.argpartition(scores, half)[:half]] = -1
    return sides


def bisect(edges: csr_array, rng: np.random.Generator) -> NDArray[np.float32]:
    order = edges.shape[0]
    mirrored = edges.T  # a view: two products cost less than one transposition

    def adjacency(x: NDArray[np.float32]) -> NDArray[np.float32]:
        product: NDArray[np.float32] = edges @ x + mirrored @ x
        return product

    degrees = adjacency(np.ones(order, np.float32))
    shares = degrees / degrees.sum()
    centred = LinearOperator((order, order), matvec=lambda x: adjacency(x) - degrees * (shares @ x), dtype=np.float32)
    start = rng.standard_normal(order, dtype=np.float32)
    values, vectors = eigsh(centred, k=1, v0=start, ncv=12, tol=0.05)
    vector = vectors[:, 0]
    sides = halve(vector)
    for _ in range(10):
        previous, sides = sides, halve(np.sign(values[0]) * adjacency(sides) + vector / 2)
        if np.array_equal(previous, sides):
            break
    return sides


def prepare(inputs: Inputs) -> Work:
    n = inputs.size // 2
    unit = np.log(n) / n

    def work() -> NDArray[np.float64]:
        rng = np.random.default_rng(1)
        results = []
        for _ in range(max(1, 100_000 // inputs.size)):
            edges = sample(n, 4 * unit, unit, rng)
            misplaced = 2 * np.count_nonzero(bisect(edges, rng)[:n] > 0)
            results.append((edges.nnz, min(misplaced, 2 * n - misplaced)))
        means: NDArray[np.float64] = np.mean(results, axis=0)
        return means

    return work
