"""The tutorials and the code in the manual."""

import re

import nbclient
import pytest
from support import FIRST_TUTORIAL, ROOT, TUTORIALS, call, has_chart, outputs, read_notebook, write_notebook

GO_BLOCK = re.compile(r"^```go\n(.*?)^```$", re.MULTILINE | re.DOTALL)
PAGES = [page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] if GO_BLOCK.search(page.read_text())]


def kinds_of_output(notebook):
    """Leaves out displays, because whether a progress bar appears depends on the machine's speed."""
    return [
        [output.output_type for output in cell.get("outputs", []) if output.output_type != "display_data"]
        for cell in notebook.cells
    ]


@pytest.mark.parametrize("name", TUTORIALS)
def test_nbclient_gives_the_kinds_of_output_that_are_stored(tutorials, name):
    stored, fresh = read_notebook(tutorials / name), read_notebook(tutorials / name)
    nbclient.NotebookClient(fresh, coalesce_streams=True, resources={"metadata": {"path": tutorials}}).execute()
    assert has_chart(stored)
    assert kinds_of_output(fresh) == kinds_of_output(stored)


def test_nbconvert_to_html(tutorials):
    call("jupyter", "nbconvert", "--execute", "--to", "html", "--output", "page", FIRST_TUTORIAL, cwd=tutorials)
    assert 'src="data:image/' in (tutorials / "page.html").read_text()


def test_papermill(tutorials):
    call("papermill", FIRST_TUTORIAL, "out.ipynb", cwd=tutorials)
    notebook = read_notebook(tutorials / "out.ipynb")
    assert has_chart(notebook)
    assert all(output.output_type != "error" for output in outputs(notebook))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_code_in_the_manual_runs(planted, tmp_path, page):
    call(planted, "run", write_notebook(tmp_path / "page.ipynb", *GO_BLOCK.findall(page.read_text())))
