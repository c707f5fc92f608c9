import html
import io
import json
from datetime import timedelta
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import racksim

pytestmark = pytest.mark.filterwarnings("ignore::racksim.RacksimWarning")
DOMAINS = "cluster.spares.domains"


def test_a_run_has_the_figures_and_the_text_of_the_command(command):
    result = racksim.run("prometheus-32k", set={"job.gpus": 16384}, replications=3)
    words = ["run", "prometheus-32k", "--set", "job.gpus=16384", "--replications", "3"]
    assert result.json == json.loads(command(*words, "--format", "json"))
    assert f"{result}\n" == command(*words)
    goodput = result.json["metrics"]["goodput"]
    assert (result["goodput"].mean, result["goodput"].p5) == (goodput["mean"], goodput["p5"])
    assert list(result["goodput"].ci95) == goodput["ci95"]


@pytest.mark.parametrize("scenario", ["prometheus-32k", "cloud-offers", "shared-spares"])
def test_each_figure_goes_by_the_name_of_its_column(scenario):
    result = racksim.run(scenario, replications=2, set={"duration": "2d"})
    row = result.table.iloc[0].drop(["scenario", "replications"]).dropna()
    means = row[~row.index.str.contains(r"(?:_lo|_hi|\.p5|\.p50|\.p95)$")]
    assert len(means) > 30
    assert {name: result[name].mean for name in means.index} == means.to_dict()


def test_a_misspelt_figure_gets_a_suggestion(small):
    with pytest.raises(KeyError, match="See goodput"):
        racksim.run(small)["godput"]


def test_the_ledger_the_causes_and_the_replications_add_up(small):
    result = racksim.run(small)
    assert result.ledger["mean"].sum() == pytest.approx(1)
    assert result.causes["interruptions"].sum() == pytest.approx(result["interruptions"].mean)
    assert list(result.replications["replication"]) == [0, 1, 2, 3]
    assert result.replications["goodput"].median() == pytest.approx(result["goodput"].p50)


def test_a_notebook_gets_the_report_in_a_frame(small):
    result = racksim.run({**small, "name": '"><b>'}, html="own.html", output="own.csv")
    assert result.html == Path("own.html").read_text()
    frame = result._repr_html_()
    assert html.unescape(frame.split('srcdoc="')[1].split('"')[0]) == result.html
    assert racksim.run(small, output="also.html").html == Path("also.html").read_text()
    assert pd.read_csv("own.csv")["replications"][0] == 4


def test_a_dict_a_path_and_python_values_give_the_same_run(small):
    Path("base.yaml").write_text(json.dumps(small))
    changes = {
        "duration": np.timedelta64(2 * 86400 * 10**9, "ns"),
        "start": pd.Timestamp("2027-01-04"),
        "seed": np.int64(5),
    }
    by_text = {"duration": "2d", "start": "2027-01-04", "seed": 5}
    assert (
        racksim.run({"extends": Path("base.yaml"), **changes}).figures["goodput"]
        == racksim.run(Path("base.yaml"), set=by_text).figures["goodput"]
    )


def test_a_dict_may_be_longer_than_a_command_line(small):
    assert (
        racksim.run({**small, "x-notes": "x" * 200_000})["goodput"]
        == (racksim.run(small)["goodput"])
    )


def test_a_sweep_is_the_csv(small, command):
    points = racksim.sweep(small, vary={DOMAINS: np.arange(0, 9, 4)})
    printed = command("sweep", json.dumps(small), f"--vary={DOMAINS}=0,4,8", "--format=csv")
    expected = pd.read_csv(io.StringIO(printed), float_precision="round_trip")
    pd.testing.assert_frame_equal(points.drop(columns="error"), expected.drop(columns="error"))
    assert list(points[DOMAINS]) == [0, 4, 8]


@pytest.mark.parametrize(
    ("key", "values", "column"),
    [
        (DOMAINS, "0%:2%:1%", [0, 0.01, 0.02]),
        (DOMAINS, [2, "2%"], [2, "2%"]),
        ("job.step", ["1s", "1min"], ["1s", "1min"]),
        ("job.step", [timedelta(seconds=30), timedelta(seconds=0.5)], ["30s", "0.5s"]),
        ("name", ["007", "NA", "=a, b", "1:3:1"], ["007", "NA", "=a, b", "1:3:1"]),
        ("job.recovery.replica.stall_again", [True, False], [True, False]),
    ],
)
def test_varied_numbers_are_numbers_and_text_stays_text(small, key, values, column):
    points = racksim.sweep(small, {key: values}, replications=1)
    assert list(points[key]) == column
    assert points["error"].isna().all()


def test_the_studies(small):
    slow = {**small, "name": "=slow", "job": {"gpus": 8192, "recovery": {"detect": "1h"}}}
    assert list(racksim.compare(small, slow).table["scenario"].unique()) == ["=slow"]
    assert racksim.compare(slow, {**slow, "seed": 2}).table["scenario"][0] == "=slow (2)"
    best = racksim.optimize(small, {DOMAINS: [0, 8]}, maximize="goodput")
    assert best["winner"]["values"] == {DOMAINS: 8}
    assert not racksim.provision(small, require="goodput>=99.99%", vary={DOMAINS: [8]}).passed
    effects = racksim.sensitivity(small, vary={"job.recovery.detect": ["1s", "1h"]})
    assert list(effects.table["key"]) == ["job.recovery.detect"]


def test_the_commands_that_run_nothing():
    assert racksim.size(gpus=1024)["active_domains"] == 16
    assert "buildings" in racksim.topology("prometheus-32k").text
    assert "prometheus-32k" in set(racksim.list()["name"])
    assert "job" in racksim.schema()["properties"]
    racksim.init("own.yaml")
    assert Path("own.yaml").read_text() == racksim.init()
    racksim.validate(["own.yaml", "prometheus-32k"])


def test_a_missed_expectation_is_a_verdict_and_no_error(small):
    assert racksim.check({**small, "expect": {"goodput": {"min": "50%"}}}).passed
    missed = racksim.check({**small, "expect": {"goodput": {"max": "50%"}}})
    assert not missed.passed
    assert not missed
    assert list(missed.table["passed"]) == [False]


def test_a_log_may_be_a_dataframe(small):
    racksim.run(small, set={"duration": "200d"}, replications=1, outages="log.csv")
    log = pd.read_csv("log.csv", parse_dates=["start", "end"])
    fleet = {"hosts": 2400, "gpus_per_host": 4}
    by_file = racksim.forecast("log.csv", **fleet)["forecast"]
    assert racksim.forecast(log.set_index("host"), **fleet)["forecast"] == by_file
    accented = racksim.forecast(log.assign(cause="mémoire"), **fleet, encoding="windows-1252")
    assert list(accented["log"]["causes"]) == ["mémoire"]
    lengths = log.assign(duration=log["end"] - log["start"]).drop(columns="end")
    assert racksim.forecast(lengths, **fleet)["forecast"] == by_file
    racksim.fit(log, **fleet, model="poisson", output="ours.yaml")
    racksim.validate({**small, "extends": ["prometheus-32k", "ours.yaml"]})


def test_a_calibrated_dict_needs_no_other_file(small):
    racksim.calibrate(small, observed={"goodput": 0.96}, output="ours.yaml")
    calibrated = racksim.run("ours.yaml", replications=20)["outlook.goodput"]
    before = racksim.run(small, replications=20)["outlook.goodput"]
    assert abs(calibrated.p50 - 0.96) < abs(before.p50 - 0.96)
