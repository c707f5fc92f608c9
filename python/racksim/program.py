"""Runs the program. SimGrid defines MPI's functions, so it is never loaded into Python."""

import os
import signal
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from racksim.errors import InputError, RacksimError, RacksimWarning
from racksim.progress import Progress
from racksim.spelling import as_word, flag_words

PROGRAM = Path(__file__).parent / "bin" / "racksim"

# Linux takes no longer word on a command line.
_LONGEST_WORD = 128 * 1024 - 1
_DONE, _MISSED, _BAD_INPUT = 0, 1, 2
# The flag that writes each form of a result, and the name of its file.
_FORMS = {
    "text": ("also", "result.txt"),
    "csv": ("also", "result.csv"),
    "html": ("html", "report.html"),
    "runs": ("runs", "runs.csv"),
}


@dataclass(frozen=True)
class Output:
    printed: str
    forms: Mapping[str, str]
    passed: bool


def call(
    command: str, inputs: Iterable[Any], options: Mapping[str, Any], forms: Sequence[str] = ()
) -> Output:
    """Runs a command, and returns what it printed and the `forms` of its result."""
    flags = dict(options)
    progress = Progress(flags.pop("progress", None))
    with tempfile.TemporaryDirectory(prefix="racksim-") as name, progress:
        folder = Path(name)
        encoding = flags.get("encoding") or "utf-8"
        if flags.get("history") is not None:
            flags["history"] = _as_input(flags["history"], folder / "history", encoding)
        paths = {form: folder / _FORMS[form][1] for form in forms}
        paths.update({form: Path(own) for form in forms if (own := flags.pop(form, None))})
        words = [word for key, value in flags.items() for word in flag_words(key, value)]
        words += [word for form in forms for word in flag_words(_FORMS[form][0], paths[form])]
        given = [
            _as_input(each, folder / f"DataFrame-{n}", encoding) for n, each in enumerate(inputs, 1)
        ]
        piped = next((word for word in given if len(os.fsencode(word)) > _LONGEST_WORD), "")
        (folder / "in").write_text(piped, encoding="utf-8")
        given = ["-" if piped and word is piped else word for word in given]
        with (folder / "in").open() as stdin, (folder / "out").open("w") as stdout:
            status, lines = _execute([command, *given, *words], stdin, stdout, progress)
        _pass_on(status, [line.replace(f"{folder}/", "") for line in lines])
        texts = {form: path.read_text(encoding="utf-8") for form, path in paths.items()}
        return Output((folder / "out").read_text(encoding="utf-8"), texts, status == _DONE)


def _as_input(value: Any, path: Path, encoding: str) -> str:
    """A DataFrame is written to `path`, and a dict is a scenario in itself."""
    if hasattr(value, "to_csv"):
        from racksim.tables import write_log

        write_log(value, path, encoding)
        return str(path)
    word = as_word(value)
    return f"./{word}" if word.startswith("-") else word


def _execute(
    words: list[str], stdin: IO[str], stdout: IO[str], progress: Progress
) -> tuple[int, list[str]]:
    """Returns the status, and the warnings and errors."""
    lines = []
    with subprocess.Popen(
        [PROGRAM, *words],
        stdin=stdin,
        stdout=stdout,
        stderr=subprocess.PIPE,
        env={**os.environ, "RACKSIM_PROGRESS": "1"},
        encoding="utf-8",
        errors="replace",
    ) as process:
        try:
            for line in process.stderr or ():
                if line.startswith("progress: "):
                    _, done, total, unit = line.rstrip().split(" ", 3)
                    progress.show(int(done), int(total), unit)
                elif line.startswith("info: "):
                    progress.tell(line.removeprefix("info: ").rstrip())
                else:
                    lines.append(line.rstrip())
        except BaseException:
            # On a terminal it has had the signal too, and may be cancelling a Slurm job.
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.25)
            process.terminate()
            process.wait()
            raise
    return process.returncode, lines


def _pass_on(status: int, lines: list[str]) -> None:
    if status == -signal.SIGINT:
        raise KeyboardInterrupt
    errors = []
    for line in lines:
        if line.startswith("warning: "):
            warning = line.removeprefix("warning: ").replace("Add -o FILE", "Give output=FILE")
            # The caller of the public function lies three frames up.
            warnings.warn(warning, RacksimWarning, stacklevel=4)
        else:
            errors.append(line.removeprefix("error: "))
    message = "\n".join(errors).strip()
    if status == _BAD_INPUT:
        hint = "\nA key of the scenario goes into set={...}." if "has no flag" in message else ""
        raise InputError(message + hint)
    if status not in (_DONE, _MISSED):
        raise RacksimError(message or f"the program ended with status {status}")
    if message:
        print(message, file=sys.stderr)
