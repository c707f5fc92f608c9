"""racksim, a reliability simulator for giant GPU training clusters.

Each function runs the command of its name, and takes that command's flags as keywords:

    racksim.run("prometheus-32k", set={"job.gpus": 16384}, replications=20)["goodput"].mean
"""

from racksim.commands import (
    calibrate,
    check,
    compare,
    fit,
    forecast,
    init,
    optimize,
    provision,
    run,
    schema,
    sensitivity,
    size,
    sweep,
    topology,
    validate,
    version,
)
from racksim.commands import list as list
from racksim.errors import InputError, RacksimError, RacksimWarning
from racksim.results import Estimate, Report, Result

# `list` is left out, so that `from racksim import *` does not hide Python's.
__all__ = [
    "Estimate",
    "InputError",
    "RacksimError",
    "RacksimWarning",
    "Report",
    "Result",
    "calibrate",
    "check",
    "compare",
    "fit",
    "forecast",
    "init",
    "optimize",
    "provision",
    "run",
    "schema",
    "sensitivity",
    "size",
    "sweep",
    "topology",
    "validate",
    "version",
]
