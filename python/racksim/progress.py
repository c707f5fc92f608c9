"""A bar for work that takes longer than a moment."""

import sys
import time
from typing import TYPE_CHECKING, NoReturn, Self

if TYPE_CHECKING:
    from tqdm import tqdm

_SECONDS_WITHOUT_BAR = 1.0


class Progress:
    def __init__(self, wanted: bool | None) -> None:
        """By default it is shown on a terminal and in a notebook."""
        is_watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        self._is_wanted = is_watched if wanted is None else wanted
        self._shown_from = time.monotonic() + (0 if wanted else _SECONDS_WITHOUT_BAR)
        self._bar: tqdm[NoReturn] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def show(self, done: int, total: int, unit: str) -> None:
        if not self._is_wanted or time.monotonic() < self._shown_from:
            return
        if self._bar is None:
            from tqdm import tqdm

            self._bar = tqdm(total=total, initial=done, unit=f" {unit}", leave=False)
        self._bar.total, self._bar.unit = total, f" {unit}"
        self._bar.update(done - self._bar.n)

    def tell(self, text: str) -> None:
        write = print if self._bar is None else self._bar.write
        write(text, file=sys.stderr)
