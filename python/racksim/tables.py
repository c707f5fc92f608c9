"""DataFrames in and out. It is imported late, as pandas takes as long to load as a run takes."""

import io
import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

_TEXT_COLUMNS = ("scenario", "against", "name", "key", "error", "verdict")


def write_log(log: pd.DataFrame, path: Path, encoding: str) -> None:
    log = log.reset_index(drop=log.index.names == [None])
    for name in log.select_dtypes("timedelta"):
        log[name] = log[name].dt.total_seconds().map("{}s".format, na_action="ignore")
    log.to_csv(path, index=False, encoding=encoding)


def read_table(text: str) -> pd.DataFrame:
    table = pd.read_csv(
        io.StringIO(text),
        dtype=dict.fromkeys(_TEXT_COLUMNS, object),
        keep_default_na=False,
        na_values=[""],
        float_precision="round_trip",
    )
    # The apostrophe is there to keep a spreadsheet from taking the text for a formula.
    for name in table.columns.intersection(list(_TEXT_COLUMNS)):
        table[name] = table[name].map(lambda t: re.sub(r"^'(?=\s*[-=+@])", "", t), "ignore")
    return table


def with_varied_values(table: pd.DataFrame, points: Sequence[Mapping[str, Any]]) -> pd.DataFrame:
    """The JSON's points tell a varied number from text, which CSV does not."""
    for key in points[0]["values"] if points else ():
        values = [point["values"][key] for point in points]
        if all(re.fullmatch(r"0|[\d.]+%", str(value)) for value in values) and any(values):
            table[key] = [float(str(value).rstrip("%") + "e-2") for value in values]
        else:
            table[key] = [_unquoted(value) for value in values]
    return table


def _unquoted(value: Any) -> Any:
    is_json = isinstance(value, str) and re.fullmatch(r'".*"|true|false', value)
    return json.loads(value) if is_json else value


def table_of(rows: Mapping[str, Mapping[str, Any]], name: str) -> pd.DataFrame:
    """A row for each entry, whose key is in the column `name`."""
    return pd.DataFrame([{name: key, **row} for key, row in rows.items()])
