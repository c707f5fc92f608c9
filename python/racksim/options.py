"""The keywords that several functions share. Each is the flag of its name."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta
from os import PathLike
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict

if TYPE_CHECKING:
    from pandas import DataFrame

File: TypeAlias = str | PathLike[str]
Scenario: TypeAlias = File | Mapping[str, Any]
Log: TypeAlias = "File | DataFrame"
Axes: TypeAlias = Mapping[str, Iterable[Any]]
Texts: TypeAlias = str | Sequence[str]


class ScenarioOptions(TypedDict, total=False):
    set: Mapping[str, Any]
    encoding: str


class ReportOptions(ScenarioOptions, total=False):
    output: File


class RunOptions(ReportOptions, total=False):
    replications: int
    seed: int
    jobs: int
    max_events: float
    no_shortcuts: bool
    progress: bool


class StudyOptions(RunOptions, total=False):
    html: File


class ReadingOptions(TypedDict, total=False):
    columns: str | Mapping[str, str]
    where: Texts | Mapping[str, Any]
    treat: Mapping[str, str]
    skip_bad_rows: bool
    timezone: str
    repair: str | timedelta
    date_order: str
    time_unit: str
    from_: str | date
    to: str | date


class LogOptions(ReadingOptions, total=False):
    encoding: str
    output: File
    html: File
    progress: bool


class CalibrationOptions(RunOptions, ReadingOptions, total=False):
    pass
