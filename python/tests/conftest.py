import subprocess
import sys

import pytest


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def small():
    return {"extends": "prometheus-32k", "duration": "5d", "replications": 4, "job": {"gpus": 8192}}


@pytest.fixture
def command():
    """What the command `racksim` prints."""

    def output_of(*words):
        return subprocess.check_output([sys.executable, "-m", "racksim", *words], text=True)

    return output_of
