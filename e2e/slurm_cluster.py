"""A real Slurm cluster of one node, on loopback and private to the tests."""

import getpass
import os
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from support import eventually

CONFIGURATION = """\
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={controller_port}
SlurmdPort={node_port}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/munge
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4
PartitionName=all Nodes=localhost Default=YES
"""


class Cluster:
    """Runs Slurm's commands against the private cluster and no other."""

    def __init__(self, folder: Path) -> None:
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("SLURM", "SBATCH"))}
        self.environment = inherited | {"SLURM_CONF": str(folder / "slurm.conf")}

    def run(self, *command: str | Path) -> str:
        return subprocess.run(command, env=self.environment, check=True, stdout=subprocess.PIPE, text=True).stdout

    def unfinished(self) -> list[str]:
        """Returns the indices of the array tasks that wait or run."""
        return self.run("squeue", "--noheader", "--array", "--format=%K").split()

    def drain(self) -> None:
        self.run("scancel", "--user", getpass.getuser())
        eventually(lambda: not self.unfinished())

    @contextmanager
    def daemon(self, program: str, *arguments: str) -> Iterator[None]:
        path = shutil.which(program) or f"/usr/sbin/{program}"
        with subprocess.Popen([path, *arguments], env=self.environment) as process:
            try:
                yield
            finally:
                process.terminate()


def configure(folder: Path) -> None:
    with socket.create_server(("127.0.0.1", 0)) as first, socket.create_server(("127.0.0.1", 0)) as second:
        ports = {"controller_port": first.getsockname()[1], "node_port": second.getsockname()[1]}
    (folder / "slurm.conf").write_text(CONFIGURATION.format(folder=folder, user=getpass.getuser(), **ports))
    (folder / "spool").mkdir()
    (folder / "munge.key").touch(mode=0o600)
    (folder / "munge.key").write_bytes(os.urandom(128))


@contextmanager
def running_cluster() -> Iterator[Cluster]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="slurm")))
        folder.chmod(0o711)  # munged insists that everyone can reach its socket
        configure(folder)
        cluster = Cluster(folder)
        files = [f"--{name}-file={folder}/munge.{name}" for name in ("key", "pid", "seed")]
        stack.enter_context(cluster.daemon("munged", "--foreground", f"--socket={folder}/munge.socket", *files))
        eventually((folder / "munge.socket").exists)
        stack.enter_context(cluster.daemon("slurmctld", "-D"))
        stack.enter_context(cluster.daemon("slurmd", "-D", "-N", "localhost"))
        eventually(lambda: cluster.run("sinfo", "--noheader", "--format=%T").strip() == "idle")
        stack.callback(cluster.drain)
        yield cluster
