"""Starts planted or ipykernel and talks to it, through the same Jupyter client."""

import atexit
import json
import queue
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import psutil
import zmq
from harness import Inputs, Measured
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager

PATIENCE = 100  # seconds


def choose(inputs: Inputs, go: str, python: str) -> str:
    """Returns the code for this side's kernel."""
    return go if inputs.role == "ours" else python


def register(inputs: Inputs) -> KernelSpecManager:
    """Writes this side's kernelspec where no other Jupyter finds it."""
    argv = [inputs.planted, "kernel", "{connection_file}"]
    if inputs.role == "peer":
        argv = [sys.executable, "-m", "ipykernel_launcher", "--log-level=ERROR", "-f", "{connection_file}"]
    folder = inputs.folder / "kernels" / inputs.role
    folder.mkdir(parents=True, exist_ok=True)
    env = {"IPYTHONDIR": str(folder / "profile")}
    spec = {"argv": argv, "env": env, "display_name": inputs.role}
    (folder / "kernel.json").write_text(json.dumps(spec))
    return KernelSpecManager(kernel_dirs=[str(folder.parent)])


class Kernel:
    """A kernel that is ready for its first cell."""

    def __init__(self, inputs: Inputs) -> None:
        self.manager = KernelManager(kernel_name=inputs.role, kernel_spec_manager=register(inputs))
        self.manager.start_kernel()
        atexit.register(self.stop)
        # By default a client retries every 100 ms, which would hide a quick start.
        context = zmq.Context()
        context.setsockopt(zmq.RECONNECT_IVL, 2)
        self.client = self.manager.client(context=context)
        self.client.start_channels(hb=False)
        self.wait_for_output_channel()

    def wait_for_output_channel(self) -> None:
        """Like the client's wait_for_ready, without its fixed pause of 0.2 s."""
        for _ in range(100):
            self.client.kernel_info(reply=True, timeout=PATIENCE)
            try:
                self.client.get_iopub_msg(timeout=0.01)
            except queue.Empty:
                continue
            return
        raise TimeoutError("the kernel publishes nothing")

    def stop(self) -> None:
        if self.manager.has_kernel:
            self.client.stop_channels()
            self.manager.shutdown_kernel()

    def execute(self, code: str) -> str:
        """Returns the text of the cell's result, once the kernel is idle again."""
        results = [""]

        def keep(message: dict[str, Any]) -> None:
            if message["msg_type"] == "execute_result":
                results.append(message["content"]["data"]["text/plain"])

        reply = self.client.execute_interactive(code, output_hook=keep, allow_stdin=False, timeout=PATIENCE)["content"]
        if reply["status"] != "ok":
            raise RuntimeError("\n".join([code, *reply["traceback"]]))
        return results[-1]

    def complete(self, code: str) -> list[str]:
        reply = self.client.complete(code, reply=True, timeout=PATIENCE)
        return list(reply["content"]["matches"])

    def resident_bytes(self) -> int:
        """Adds up the kernel's processes, so pages that they share count twice."""
        root = psutil.Process(self.manager.provisioner.pid)
        return sum(p.memory_info().rss for p in [root, *root.children(recursive=True)])


def typical(request: Callable[[], float], repeats: int) -> Measured:
    """Returns the median time of a request that is too quick to time once."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        answer = request()
        seconds.append(time.perf_counter() - start)
    return Measured(statistics.median(seconds), answer)
