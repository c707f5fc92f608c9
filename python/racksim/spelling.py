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
        return f"{value.total_seconds()}s"
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays.
        return value.tolist()
    if isinstance(value, Iterable):
        return list(value)
    raise InputError(f"{value!r} is no value of a scenario. Use text, a number, a list or a dict")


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
    spelled = map(as_yaml, values)
    return ",".join(re.sub(r'^"(?!null")(\w[\w.%/ -]*)"$', r"\1", text) for text in spelled)


def flag_words(name: str, value: Any) -> list[str]:
    """The keyword `max_events` is the flag --max-events. A list or a dict repeats its flag."""
    flag = "--" + name.rstrip("_").replace("_", "-")
    if value is None or value is False:
        return []
    if value is True:
        return [flag]
    if isinstance(value, Mapping):
        spell = {"set": as_yaml, "vary": _axis}.get(name, as_word)
        pairs = [f"{key}={spell(each)}" for key, each in value.items()]
        value = ",".join(pairs) if name == "columns" else pairs
    values = value if isinstance(value, list | tuple) else [value]
    return [f"{flag}={as_word(each)}" for each in values]
