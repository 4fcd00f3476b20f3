"""The product of two dense matrices."""

from harness import Inputs, Work


def prepare(inputs: Inputs) -> Work:
    a, b = inputs.load("a"), inputs.load("b")
    return lambda: a @ b
