"""Completing the name of a function in the package math."""

from harness import Inputs, Work
from kernels import Kernel, choose, typical


def prepare(inputs: Inputs) -> Work:
    kernel = Kernel(inputs)
    kernel.execute(choose(inputs, go='import "math"', python="import math"))
    code = choose(inputs, go="x := math.Hyp", python="x = math.hyp")

    def request() -> float:
        matches = kernel.complete(code)
        if not any(match.lower().endswith("hypot") for match in matches):
            raise RuntimeError(f"{code} completes to {matches}")
        return len(matches)

    return lambda: typical(request, repeats=30)
