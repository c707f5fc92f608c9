"""Python's values as the words of a command line."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from datetime import date, timedelta
from typing import Any

from racksim.errors import InputError


def _plain(value: Any) -> Any:
    """What JSON can hold, for a value that it cannot."""
    if isinstance(value, timedelta):
        return f"{value.total_seconds():.6f}".rstrip("0").rstrip(".") + "s"
    if isinstance(value, date):
        return re.sub("T00:00:00$", "", value.isoformat())
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays.
        # In nanoseconds, a time would become a bare number.
        if value.dtype.kind in "mM":
            value = value.astype(f"{value.dtype.kind}8[us]")
        return value.tolist()
    if isinstance(value, Iterable):
        return list(value)
    raise InputError(f"found a {type(value).__name__}; expected text, a number, a list or a dict")


def as_yaml(value: Any) -> str:
    return json.dumps(value, default=_plain, ensure_ascii=False)


def as_word(value: Any) -> str:
    """Text as it stands, and anything else as YAML."""
    if isinstance(value, timedelta | date | os.PathLike):
        value = _plain(value)
    return value if isinstance(value, str) else as_yaml(value)


def _axis(values: Any) -> str:
    """Quotes would show in the reports, so only text that needs them gets them."""
    if isinstance(values, str) or not isinstance(values, Iterable):
        return as_word(values)
    spelled = [as_yaml(value) for value in values]
    if not spelled:
        raise InputError("a key of `vary` has no values. Give it some, or drop it")
    return ",".join(re.sub(r'^"(?!null")(\w[\w.%/ -]*)"$', r"\1", text) for text in spelled)


def flag_words(name: str, value: Any) -> list[str]:
    """The keyword `max_events` is the flag --max-events. A list or a dict repeats its flag."""
    flag = "--" + name.rstrip("_").replace("_", "-")
    if value is None or value is False:
        return []
    if value is True:
        return [flag]
    if hasattr(value, "items"):  # A dict, or a Series.
        spell = {"set": as_yaml, "vary": _axis}.get(name, as_word)
        repeats = name == "where"
        pairs = [
            f"{key}={spell(each)}"
            for key, given in value.items()
            for each in (given if repeats and isinstance(given, list | tuple) else [given])
        ]
        value = ",".join(pairs) if name == "columns" else pairs
    values = value if isinstance(value, list | tuple) else [value]
    return [f"{flag}={as_word(each)}" for each in values]
