"""Prints the versions of the peers that are installed."""

import platform
from importlib import metadata

PEERS = ("numpy", "scipy", "numba", "scikit-learn", "igraph", "pyscipopt", "ipykernel")

installed = {d.name.lower(): d.version for d in metadata.distributions()}
versions = [f"{name} {installed[name]}" for name in PEERS if name in installed]
print(", ".join([f"Python {platform.python_version()}", *versions]))
