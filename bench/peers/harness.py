"""The Python side of a row; bench/side.go describes the orders that it obeys.

A row's module has `prepare(inputs)`, which loads and compiles what it needs and
returns the work to be timed. The work returns its answer as an array.
"""

import importlib
import os
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True)
class Inputs:
    """The arrays that the Go side saved, and the size of the row."""

    folder: Path
    size: int
    role: str  # "peer", or "ours" in a row that drives planted's kernel
    planted: str  # that kernel's binary

    def load(self, name: str) -> NDArray[Any]:
        array: NDArray[Any] = np.load(self.folder / f"{name}.npy")
        return array


class Measured(NamedTuple):
    """What work returns if it measures its own cost."""

    cost: float
    answer: ArrayLike


Work = Callable[[], ArrayLike | Measured]


def run(work: Work) -> Measured:
    start = time.perf_counter()
    result = work()
    seconds = time.perf_counter() - start
    return result if isinstance(result, Measured) else Measured(seconds, result)


def serve() -> None:
    script, folder, size, planted = sys.argv[1:]
    inputs = Inputs(Path(folder), int(size), os.environ["PLANTED_BENCH_ROLE"], planted)
    # Solvers print from C, so the replies get a descriptor of their own.
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    work = importlib.import_module(script).prepare(inputs)
    last = Measured(0, [])
    for order in sys.stdin:
        if order == "run\n":
            del last
            last = run(work)
        elif order == "answer\n":
            answer = np.asarray(last.answer, dtype=np.float64).ravel()
            np.save(inputs.folder / f"{inputs.role}.npy", answer)
        print(last.cost, file=replies)


if __name__ == "__main__":
    # Rows import this file by name, and must get the same Measured.
    importlib.import_module("harness").serve()
