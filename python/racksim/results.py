"""What the functions return."""

import difflib
import html
import json
import math
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from racksim.program import Output

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class Estimate:
    """A figure's mean with its 95% interval, and the percentiles of single replications.

    Shares are fractions of 1, and what a run cannot tell is NaN.
    """

    mean: float
    lo: float
    hi: float
    p5: float
    p50: float
    p95: float

    @property
    def ci95(self) -> tuple[float, float]:
        return self.lo, self.hi


class Report:
    """A command's result. It prints as the command's text, and a notebook shows its report."""

    def __init__(self, output: Output) -> None:
        self._forms = output.forms
        self.json: dict[str, Any] = json.loads(output.printed)
        self.text: str = output.forms.get("text", "")
        self.html: str | None = output.forms.get("html")
        self.passed: bool = output.passed

    def __getitem__(self, field: str) -> Any:
        return self.json[field]

    def __bool__(self) -> bool:
        return self.passed

    @cached_property
    def table(self) -> "DataFrame":
        """The command's CSV."""
        from racksim.tables import read_table, with_varied_values

        if "csv" not in self._forms:
            raise AttributeError("this command has no table. Its figures are in `json`")
        return with_varied_values(read_table(self._forms["csv"]), self.json.get("points", ()))

    def __repr__(self) -> str:
        return self.text.rstrip()

    def _repr_html_(self) -> str | None:
        # In a frame, the report's style and scripts stay apart from the notebook's.
        return self.html and (
            '<iframe title="racksim report" sandbox="allow-scripts" width="100%" height="720" '
            f'style="border: 0" srcdoc="{html.escape(self.html)}"></iframe>'
        )


class Result(Report):
    """A run. `result["goodput"]` is a figure, by any name that `expect` takes for a mean."""

    def __getitem__(self, figure: str) -> Estimate:
        if figure in self.figures:
            return self.figures[figure]
        near = ", ".join(difflib.get_close_matches(figure, self.figures))
        raise KeyError(f"this run has no figure {figure}. See {near or '`figures`'}")

    def __contains__(self, figure: str) -> bool:
        return figure in self.figures

    @cached_property
    def figures(self) -> dict[str, Estimate]:
        return dict(_figures_in(self.json, ""))

    @property
    def ledger(self) -> "DataFrame":
        """The share of the GPU time that went into each bucket."""
        from racksim.tables import table_of

        buckets = self.json["ledger"]
        return table_of({name: asdict(self[f"ledger.{name}"]) for name in buckets}, "bucket")

    @property
    def causes(self) -> "DataFrame":
        """The faults, strikes, interruptions and lost GPU-hours of each cause, in a replication."""
        from racksim.tables import table_of

        return table_of(self.json["causes"], "cause")

    @cached_property
    def replications(self) -> "DataFrame":
        """A row for each replication, with its own value of each figure."""
        from racksim.tables import read_table

        return read_table(self._forms["runs"])


def _figures_in(section: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Estimate]]:
    for key, value in section.items():
        if not isinstance(value, dict):
            if prefix in ("cluster.", "outlook.cluster.") and isinstance(value, int | float):
                yield prefix + key, Estimate(*[value] * 6)
        elif isinstance(value.get("ci95"), list):
            numbers = [value["mean"], *value["ci95"], *(value.get(p) for p in ("p5", "p50", "p95"))]
            name = prefix.removesuffix("metrics.") + key
            yield name, Estimate(*(math.nan if number is None else number for number in numbers))
        else:
            yield from _figures_in(value, f"{prefix}{key}.")
