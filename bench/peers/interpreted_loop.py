"""A numeric loop in a function that a cell defines."""

from harness import Inputs, Work
from kernels import Kernel, choose

GO = """
func series(n int) float64 {
    total := 0.0
    for i := range n {
        x := float64(i % 1000)
        if x > 500 {
            total += x * x / (x + 1)
        } else {
            total -= x / 3
        }
    }
    return total
}
"""

PYTHON = """
def series(n):
    total = 0.0
    for i in range(n):
        x = float(i % 1000)
        if x > 500:
            total += x * x / (x + 1)
        else:
            total -= x / 3
    return total
"""


def prepare(inputs: Inputs) -> Work:
    kernel = Kernel(inputs)
    kernel.execute(choose(inputs, GO, PYTHON))
    return lambda: float(kernel.execute(f"series({inputs.size})"))
