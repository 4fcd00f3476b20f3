"""Installs planted once, in a temporary folder, and hides the user's own Jupyter set-up."""

import os
import tempfile
from pathlib import Path

import pytest
from jupyter_client import KernelManager

pytest.register_assert_rewrite("support")

from support import ROOT, Kernel, call, path_without  # noqa: E402


def pytest_configure(config):
    if hasattr(config, "workerinput"):  # a parallel worker inherits the environment
        return
    folder = tempfile.TemporaryDirectory(prefix="planted tests ")
    config.add_cleanup(folder.cleanup)
    prefix = Path(folder.name)
    call(ROOT / "install.sh", "--prefix", prefix)
    os.environ.update(
        PLANTED=str(prefix / "bin" / "planted"),
        JUPYTER_PATH=str(prefix / "share" / "jupyter"),
        JUPYTER_DATA_DIR=str(prefix / "data"),
        JUPYTER_CONFIG_DIR=str(prefix / "config"),
        IPYTHONDIR=str(prefix / "ipython"),
    )


@pytest.fixture(scope="session")
def planted():
    """The installed program."""
    return Path(os.environ["PLANTED"])


@pytest.fixture
def tutorials(planted, tmp_path):
    """A folder with the tutorials that are in the program."""
    call(planted, "tutorials", tmp_path / "tutorials")
    return tmp_path / "tutorials"


@pytest.fixture
def start_kernel(tmp_path):
    """Starts kernels that have no Go on their PATH."""
    started = []

    def start(kernel_name="planted", **options):
        manager = KernelManager(kernel_name=kernel_name, **options)
        manager.start_kernel(cwd=tmp_path, env=os.environ | {"PATH": path_without("go")})
        started.append(Kernel(manager))
        return started[-1]

    yield start
    for kernel in started:
        kernel.client.stop_channels()
        if kernel.manager.has_kernel:
            kernel.manager.shutdown_kernel(now=True)


@pytest.fixture
def kernel(start_kernel):
    return start_kernel()
