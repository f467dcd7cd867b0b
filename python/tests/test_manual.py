"""The notebooks and the manual's examples run, and come to what they say."""

import re
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat
import pytest

CONCLUSIONS = {
    "vicsek": "assert order.iloc[0] > 0.9 and order.iloc[-1] < 0.2",
    "evacuation": """
assert times["mean"].is_monotonic_decreasing and all(row["inside"] == 0 for row in rows)
assert 1.2 < 60 / times["mean"][1.0] < 2.2 and crossed["cumulative_pedestrians"].max() == 60
""",
    "walker": "assert abs(before) < 0.5 and after > 5",
}


@pytest.mark.parametrize("name", CONCLUSIONS)
def test_a_notebook_runs_and_shows_a_world(name, repository, tmp_path):
    notebook = nbformat.read(repository / f"python/notebooks/{name}.ipynb", 4)
    notebook.cells.append(nbformat.v4.new_code_cell(CONCLUSIONS[name]))
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    values = [output.data for output in outputs if output.output_type == "execute_result"]
    assert any("image/png" in data or "image/gif" in data.get("text/html", "") for data in values)
    assert not any("Warning" in output.get("text", "") for output in outputs)


@pytest.mark.parametrize("page", ["README.md", "python/README.md", "docs/python.md"])
def test_a_page_prints_what_its_comments_say(page, repository):
    text = (repository / page).read_text(encoding="utf-8")
    script = "\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL))
    Path("example.py").write_text(script, encoding="utf-8")
    command = [sys.executable, "-W", "error::UserWarning", "example.py"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert script and done.returncode == 0, done.stderr
    for said in re.findall(r"print\(.*\)  # (.*)", script):
        assert said in done.stdout.splitlines()
