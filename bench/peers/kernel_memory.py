"""The resident memory of a kernel that has run one cell."""

from harness import Inputs, Measured, Work
from kernels import Kernel


def prepare(inputs: Inputs) -> Work:
    kernel = Kernel(inputs)
    answer = float(kernel.execute("1 + 1"))
    return lambda: Measured(kernel.resident_bytes(), answer)
