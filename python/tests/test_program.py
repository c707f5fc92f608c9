import inspect
import os
import re
import signal
import subprocess
import sys
import tomllib
import typing
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest

import racksim

ROOT = Path(__file__).parents[2]


def test_bad_input_raises_with_the_message_of_the_program():
    with pytest.raises(racksim.InputError, match=r"^--set: job.gpu: .*gpus"):
        racksim.run("prometheus-32k", set={"job.gpu": 64})
    with pytest.raises(racksim.InputError, match=r"no flag .--replication=2.; .*--replications"):
        racksim.run("prometheus-32k", replication=2)
    with pytest.raises(racksim.InputError, match="format is no keyword"):
        racksim.run("prometheus-32k", format="csv")
    log = pd.DataFrame({"host": "a", "start": ["2027-01-01", "soon"], "end": "2027-02-01"})
    with pytest.raises(racksim.InputError, match=r"^DataFrame-1:3"):
        racksim.fit(log, hosts=4, gpus_per_host=4)


def test_another_failure_is_no_input_error(small):
    with pytest.raises(racksim.RacksimError, match="space") as caught:
        racksim.run(small, output="/dev/full")
    assert not isinstance(caught.value, racksim.InputError)


def test_a_warning_points_at_the_call(small):
    with pytest.warns(racksim.RacksimWarning, match="One replication") as caught:
        racksim.run(small, replications=1)
    assert caught[0].filename == __file__


@pytest.mark.filterwarnings("ignore::racksim.RacksimWarning")
def test_progress_is_shown_on_request_and_not_in_a_pipe(small, capsys):
    racksim.sweep(small, {"seed": [1, 2, 3]}, progress=True)
    assert re.search(r"1/3.* points", capsys.readouterr().err)
    racksim.sweep(small, {"seed": [1, 2, 3]})
    assert capsys.readouterr().err == ""


@pytest.mark.filterwarnings("ignore::racksim.RacksimWarning")
def test_threads_run_side_by_side_and_simgrid_stays_outside(small):
    def goodput(seed):
        return racksim.run(small, seed=seed)["goodput"].mean

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(goodput, range(3))) == list(map(goodput, range(3)))
    assert "simgrid" not in Path("/proc/self/maps").read_text()


# As in a notebook, only Python gets the signal.
def test_an_interrupt_stops_the_workers():
    script = "import racksim; racksim.run('prometheus-32k', replications=9999, progress=True)"
    with subprocess.Popen(
        [sys.executable, "-c", script],
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as caller:
        caller.stderr.read(1)
        os.kill(caller.pid, signal.SIGINT)
        assert b"KeyboardInterrupt" in caller.stderr.read()
    left = subprocess.run(["pgrep", "-s", str(caller.pid), "-r", "RSD"], capture_output=True)
    assert left.stdout == b""


def test_each_command_is_a_function_with_its_flags(command):
    names = re.findall(r"^  ([a-z]+)  ", command("--help").split("ubcommands:")[-1], re.M)
    assert len(names) > 15
    for name in set(names) - {"serve"}:
        parameters = inspect.signature(getattr(racksim, name)).parameters
        keywords = set(parameters)
        if "options" in parameters:
            keywords |= set(typing.get_args(parameters["options"].annotation)[0].__annotations__)
        flags = set(re.findall(r"^  (?:-\w,)?--([a-z-]+)", command(name, "--help"), re.M))
        in_the_result = {"help", "format", "also", "runs", "output"}
        assert flags - in_the_result <= {k.rstrip("_").replace("_", "-") for k in keywords}, name


def test_the_wheel_has_the_version_of_the_program():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert project["version"] == racksim.version()
