"""From starting a kernel to the result of its first cell."""

import time

from harness import Inputs, Measured, Work
from kernels import Kernel


def prepare(inputs: Inputs) -> Work:
    def work() -> Measured:
        start = time.perf_counter()
        kernel = Kernel(inputs)
        answer = float(kernel.execute("1 + 1"))
        seconds = time.perf_counter() - start
        kernel.stop()
        return Measured(seconds, answer)

    return work
