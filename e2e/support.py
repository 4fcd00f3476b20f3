"""What the end-to-end tests share."""

import os
import shutil
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import nbformat
import psutil

ROOT = Path(__file__).resolve().parent.parent
TUTORIALS = sorted(path.name for path in (ROOT / "notebooks").glob("*.ipynb"))
FIRST_TUTORIAL = "01-first-recovery-curve.ipynb"
PATIENCE = 120  # seconds; only a failing test waits this long


def path_without(*programs):
    folders = os.environ["PATH"].split(os.pathsep)
    return os.pathsep.join(f for f in folders if not any(shutil.which(program, path=f) for program in programs))


def call(*command, status=0, cwd=None, stdin="", env=None):
    """Runs a command with some variables changed, and checks its exit status."""
    done = subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        input=stdin,
        env=os.environ | {name: str(value) for name, value in (env or {}).items()},
        capture_output=True,
        text=True,
    )
    assert done.returncode == status, f"{command} printed\n{done.stdout}\n{done.stderr}"
    return done


def write_notebook(path, *sources, tags=None):
    """Writes a notebook of code cells; tags maps a cell's index to its tag."""
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    for index, tag in (tags or {}).items():
        cells[index].metadata.tags = [tag]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path)
    return path


def read_notebook(path):
    """Reads a notebook that must be valid as it stands, with no repair."""
    notebook = nbformat.reader.reads(Path(path).read_text(encoding="utf-8"))
    assert not list(nbformat.validator.iter_validate(notebook))
    return nbformat.read(path, as_version=4)


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def has_chart(notebook):
    return any(format.startswith("image/") for output in outputs(notebook) for format in output.get("data", {}))


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@dataclass
class Ran:
    """A cell's reply, and what was published for it."""

    reply: dict
    messages: list

    def contents(self, kind):
        return [message["content"] for message in self.messages if message["msg_type"] == kind]

    def stream(self, name):
        return "".join(content["text"] for content in self.contents("stream") if content["name"] == name)

    @property
    def value(self):
        assert self.reply["status"] == "ok", self.reply
        (result,) = self.contents("execute_result")
        return result["data"]["text/plain"]

    @property
    def traceback(self):
        assert self.reply["status"] == "error", self.reply
        return "\n".join(self.reply["traceback"])


class Kernel:
    """A running kernel and a real Jupyter client of it."""

    def __init__(self, manager):
        self.manager = manager
        self.client = self.connect()

    def connect(self):
        # Clients that share a session would share an identity.
        session = self.manager.session
        client = self.manager.client(session=type(session)(key=session.key))
        client.start_channels()
        client.wait_for_ready(PATIENCE)
        return client

    @property
    def process(self):
        return psutil.Process(self.manager.provisioner.pid)

    def run(self, code, on_text=None, typed=(), **options):
        """Runs a cell, passing each piece of its text to on_text and answering its prompts."""
        messages, lines = [], iter(typed)

        def record(message):
            messages.append(message)
            if on_text and message["msg_type"] == "stream":
                on_text(message["content"]["text"])

        reply = self.client.execute_interactive(
            code, timeout=PATIENCE, output_hook=record, stdin_hook=lambda _: self.client.input(next(lines)), **options
        )
        return Ran(reply["content"], messages)

    def ask(self, request, *arguments, **options):
        return getattr(self.client, request)(*arguments, reply=True, timeout=PATIENCE, **options)["content"]
