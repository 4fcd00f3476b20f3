"""The MLE for dense noise as a binary quadratic program, proved by SCIP."""

import numpy as np
from harness import Inputs, Measured, Work
from pyscipopt import Model, quicksum
from whitening import two_centres


def prepare(inputs: Inputs) -> Work:
    direction, offset = two_centres(inputs)
    y = inputs.load("obs") @ direction - offset
    precision = np.linalg.inv(inputs.load("r"))
    linear = np.diag(precision) - 2 * precision @ y
    n = len(y)

    def work() -> Measured:
        model = Model()
        model.hideOutput()
        x = [model.addVar(vtype="B") for _ in range(n)]
        objective = model.addVar(lb=None)
        pairs = quicksum(2 * precision[i, j] * x[i] * x[j] for i in range(n) for j in range(i))
        model.addCons(pairs + quicksum(linear[i] * x[i] for i in range(n)) <= objective)
        model.setObjective(objective)
        model.optimize()
        if model.getStatus() != "optimal":
            raise RuntimeError(f"SCIP ended with the status {model.getStatus()}")
        # Only SCIP's own time counts, not that of building the model in Python.
        return Measured(model.getSolvingTime(), [round(model.getVal(v)) for v in x])

    return work
