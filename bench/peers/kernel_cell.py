"""The round trip of a trivial cell."""

from harness import Inputs, Work
from kernels import Kernel, choose, typical


def prepare(inputs: Inputs) -> Work:
    kernel = Kernel(inputs)
    kernel.execute(choose(inputs, go="x := 1", python="x = 1"))
    return lambda: typical(lambda: float(kernel.execute("x + 1")), repeats=100)
