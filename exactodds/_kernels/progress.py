"""A progress bar on the terminal, for work that turns out to take more than a second."""

from __future__ import annotations

import math
import sys
import time
from typing import Any

PATIENCE = 1.0  # seconds


class Progress:
    """Use it in a `with` block. A `total` of None is work of unknown length."""

    _showing = False  # work inside other work leaves the one bar alone

    def __init__(self, what: str, total: int | None) -> None:
        self.what, self.total = what, total
        self._bar: Any = None
        self._due = time.monotonic() + PATIENCE

    def __enter__(self) -> Progress:
        return self

    def reach(self, done: int) -> None:
        now = time.monotonic()
        if now < self._due:
            return
        self._due = now + 0.1
        if self._bar is None and not Progress._showing and sys.stderr is not None and sys.stderr.isatty():
            self._open()
        if self._bar is not None:
            self._bar.update(self._task, completed=done, refresh=True)

    def _open(self) -> None:
        try:
            from rich import progress
            from rich.console import Console
        except ImportError:
            self._due = math.inf
            return

        columns = progress.TextColumn(self.what), progress.BarColumn(), progress.MofNCompleteColumn()
        self._bar = progress.Progress(
            *columns, console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False
        )
        self._task = self._bar.add_task(self.what, total=self.total)
        Progress._showing = True
        self._bar.start()

    def __exit__(self, *error: object) -> None:
        if self._bar is not None:
            Progress._showing = False
            self._bar.stop()
