"""Calls of a small function that a cell defines."""

from harness import Inputs, Work
from kernels import Kernel, choose

GO = """
func square(x float64) float64 { return x * x }

func squares(n int) float64 {
    total := 0.0
    for i := range n {
        total += square(float64(i % 1000))
    }
    return total
}
"""

PYTHON = """
def square(x):
    return x * x

def squares(n):
    total = 0.0
    for i in range(n):
        total += square(float(i % 1000))
    return total
"""


def prepare(inputs: Inputs) -> Work:
    kernel = Kernel(inputs)
    kernel.execute(choose(inputs, GO, PYTHON))
    return lambda: float(kernel.execute(f"squares({inputs.size})"))
