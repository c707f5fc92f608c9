"""A function for each command. `racksim COMMAND --help` describes its keywords."""

import builtins
import json
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import TYPE_CHECKING, Any, Unpack

from racksim.errors import InputError
from racksim.options import (
    Axes,
    CalibrationOptions,
    File,
    Log,
    LogOptions,
    ReportOptions,
    RunOptions,
    Scenario,
    ScenarioOptions,
    StudyOptions,
    Texts,
)
from racksim.program import call
from racksim.results import Report, Result

if TYPE_CHECKING:
    from pandas import DataFrame

_TABLE = ("text", "csv")
_STUDY = ("text", "csv", "html")


def _model_flags(options: Mapping[str, Any], **own: Any) -> dict[str, Any]:
    for name in options.keys() & {"format", "also", "help"}:
        raise InputError(f"{name} is no keyword. The result has each form, and `output` a file")
    return {**own, **options, "format": "json"}


def _report_flags(options: Mapping[str, Any], **own: Any) -> dict[str, Any]:
    """The JSON is printed, so the file that the caller names is a further one."""
    flags = _model_flags(options, **own)
    output = flags.pop("output", None)
    flags["html" if str(output).lower().endswith((".html", ".htm")) else "also"] = output
    return flags


def _each(inputs: Sequence[Any]) -> Sequence[Any]:
    """Several may be given side by side, or as one list."""
    is_one_list = len(inputs) == 1 and isinstance(inputs[0], builtins.list | tuple)
    return inputs[0] if is_one_list else inputs


def run(
    scenario: Scenario,
    *,
    precision: str | float | None = None,
    events: File | None = None,
    outages: File | None = None,
    timeline: File | None = None,
    events_replication: int | None = None,
    **options: Unpack[StudyOptions],
) -> Result:
    """Simulates a scenario, which is a built-in name, a path or a dict."""
    flags = _report_flags(
        options,
        precision=precision,
        events=events,
        outages=outages,
        timeline=timeline,
        events_replication=events_replication,
    )
    return Result(call("run", [scenario], flags, (*_STUDY, "runs")))


def size(
    scenario: Scenario | None = None,
    *,
    gpus: int | None = None,
    bought: int | None = None,
    platform: str | None = None,
    **options: Unpack[ReportOptions],
) -> Report:
    """Counts the hardware that a job needs, or finds the job that a purchase holds."""
    flags = _report_flags(options, gpus=gpus, bought=bought, platform=platform)
    return Report(call("size", [] if scenario is None else [scenario], flags, _TABLE))


def validate(*scenarios: Scenario | Sequence[Scenario], **options: Unpack[ScenarioOptions]) -> None:
    """Raises InputError unless each scenario is valid."""
    call("validate", _each(scenarios), options)


def check(
    *scenarios: Scenario | Sequence[Scenario],
    baseline: File | None = None,
    update: bool = False,
    junit: File | None = None,
    **options: Unpack[RunOptions],
) -> Report:
    """Holds results against their `expect` blocks or a baseline. `passed` is the verdict."""
    flags = _report_flags(options, baseline=baseline, update=update, junit=junit)
    return Report(call("check", _each(scenarios), flags, _TABLE))


def compare(
    *scenarios: Scenario | Sequence[Scenario],
    vary: Axes | None = None,
    zip: bool = False,
    figure: str | None = None,
    **options: Unpack[StudyOptions],
) -> Report:
    """Runs several designs on the same faults, and ranks them."""
    flags = _report_flags(options, vary=vary, zip=zip, figure=figure)
    return Report(call("compare", _each(scenarios), flags, _STUDY))


def sweep(
    scenario: Scenario,
    vary: Axes | None = None,
    *,
    zip: bool = False,
    figure: str | None = None,
    precision: str | float | None = None,
    store: File | None = None,
    shard: str | None = None,
    slurm: bool = False,
    sbatch: Texts | None = None,
    slurm_tasks: int | None = None,
    **options: Unpack[StudyOptions],
) -> "DataFrame":
    """Runs a scenario over a grid of values, and returns a row for each point."""
    flags = _report_flags(
        options,
        vary=vary,
        zip=zip,
        figure=figure,
        precision=precision,
        store=store,
        shard=shard,
        slurm=slurm,
        sbatch=sbatch,
        slurm_tasks=slurm_tasks,
    )
    return Report(call("sweep", [scenario], flags, ("csv",))).table


def optimize(
    scenario: Scenario,
    vary: Axes | None = None,
    *,
    maximize: str | None = None,
    minimize: str | None = None,
    require: Texts | None = None,
    zip: bool = False,
    whole_grid: bool = False,
    precision: str | float | None = None,
    store: File | None = None,
    **options: Unpack[StudyOptions],
) -> Report:
    """Finds the best point of a grid. `passed` tells whether any meets the requirements."""
    flags = _report_flags(
        options,
        vary=vary,
        maximize=maximize,
        minimize=minimize,
        require=require,
        zip=zip,
        whole_grid=whole_grid,
        precision=precision,
        store=store,
    )
    return Report(call("optimize", [scenario], flags, _STUDY))


def provision(
    scenario: Scenario,
    *,
    require: Texts | None = None,
    minimize: str | None = None,
    vary: Axes | None = None,
    whole_grid: bool = False,
    store: File | None = None,
    **options: Unpack[StudyOptions],
) -> Report:
    """Finds the cheapest spares, stock and crews that meet the requirements."""
    flags = _report_flags(
        options, require=require, minimize=minimize, vary=vary, whole_grid=whole_grid, store=store
    )
    return Report(call("provision", [scenario], flags, _STUDY))


def sensitivity(
    scenario: Scenario,
    *,
    figure: str | None = None,
    change: str | float | None = None,
    vary: Axes | None = None,
    **options: Unpack[StudyOptions],
) -> Report:
    """Ranks the inputs by their effect on a figure."""
    flags = _report_flags(options, figure=figure, change=change, vary=vary)
    return Report(call("sensitivity", [scenario], flags, _STUDY))


def calibrate(
    scenario: Scenario,
    *,
    observed: Mapping[str, str | float] | None = None,
    history: "Log | None" = None,
    **options: Unpack[CalibrationOptions],
) -> Report:
    """Narrows the uncertain inputs to what was observed, and writes the scenario to `output`."""
    flags = _model_flags(options, observed=observed, history=history)
    return Report(call("calibrate", [scenario], flags, ("text",)))


def fit(
    *logs: "Log | Sequence[Log]",
    hosts: int,
    gpus_per_host: int,
    model: str | None = None,
    jobs: int | None = None,
    **options: Unpack[LogOptions],
) -> Report:
    """Fits a fault model to an outage log, a path or a DataFrame, and writes it to `output`."""
    flags = _model_flags(options, hosts=hosts, gpus_per_host=gpus_per_host, model=model, jobs=jobs)
    return Report(call("fit", _each(logs), flags, ("text", "html")))


def forecast(
    *logs: "Log | Sequence[Log]",
    hosts: int,
    gpus_per_host: int,
    horizon: str | timedelta | None = None,
    risk: str | float | None = None,
    **options: Unpack[LogOptions],
) -> Report:
    """Predicts the outages and the spares after a log's end. `output` gets a model to extend."""
    flags = _model_flags(
        options, hosts=hosts, gpus_per_host=gpus_per_host, horizon=horizon, risk=risk
    )
    return Report(call("forecast", _each(logs), flags, ("text", "html")))


def topology(scenario: Scenario, **options: Unpack[ReportOptions]) -> Report:
    """Counts a site's switches, optics and links, and finds its weak points."""
    return Report(call("topology", [scenario], _report_flags(options), _TABLE))


def init(output: File | None = None, *, from_: str | None = None, force: bool = False) -> str:
    """Writes a starter, or a copy of a built-in scenario. Without a file it returns the text."""
    return call("init", [], {"output": output, "from": from_, "force": force}).printed


def list() -> "DataFrame":
    """The built-in scenarios, platforms, fabrics, optics and presets."""
    from racksim.tables import read_table

    return read_table(call("list", [], {"format": "csv"}).printed)


def schema() -> dict[str, Any]:
    """The JSON Schema of scenarios."""
    found: dict[str, Any] = json.loads(call("schema", [], {}).printed)
    return found


def version() -> str:
    return call("--version", [], {}).printed.split()[-1]
