import json
import re
from pathlib import Path

import matplotlib
import pytest

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.filterwarnings("ignore::racksim.RacksimWarning")


def test_the_notebook_plots_the_sweep_and_runs_its_best_point():
    matplotlib.use("agg")
    names = {}
    for cell in json.loads((ROOT / "examples/spare-ratio.ipynb").read_text())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    assert [list(line.get_xdata()) for line in names["axes"].lines] == [[1, 2, 3, 4]] * 3
    assert names["result"]["effective_gpus"].mean == names["best"]["effective_gpus"]


def run_page(page):
    names = {}
    for code in re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S):
        exec(code, names)
    return names


def test_the_researchers_guide_finds_what_it_says():
    names = run_page("guide-researcher.md")
    assert len(names["points"]) == 120
    assert names["best"]["winner"]["values"][names["gpus"]] == 8


def test_the_manual_of_the_package():
    assert 0 < len(run_page("python.md")["sure"]) < 8
