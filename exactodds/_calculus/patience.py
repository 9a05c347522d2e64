"""A bound on the time that one question may spend on integrals."""

from __future__ import annotations

import ctypes
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from exactodds._kernels import limits
from exactodds.errors import LimitError

_AGAIN = 0.5  # seconds; Python drops an exception that lands in a finaliser
_watched = threading.local()


class _Late(BaseException):
    """Not an Exception, since sympy catches those."""


@contextmanager
def _watched_by_a_thread() -> Iterator[None]:
    """A signal would reach only the main thread."""
    thread, done, turn = ctypes.c_ulong(threading.get_ident()), threading.Event(), threading.Lock()

    def watch() -> None:
        wait: float = limits.INTEGRATION_SECONDS
        while not done.wait(wait):
            with turn:
                if not done.is_set():
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(_Late))
            wait = _AGAIN

    try:
        try:
            threading.Thread(target=watch, daemon=True).start()
            yield
        finally:
            with turn:
                done.set()
    finally:
        done.set()


@contextmanager
def _watched_at_each_tick() -> Iterator[None]:
    """A browser has neither threads nor timers, so it is for the page to send SIGALRM now and then."""
    due = time.monotonic() + limits.INTEGRATION_SECONDS

    def tick(*_: object) -> None:
        if time.monotonic() > due:
            raise _Late

    before = signal.signal(signal.SIGALRM, tick)
    try:
        yield
    finally:
        due = float("inf")
        signal.signal(signal.SIGALRM, before)


@contextmanager
def bounded() -> Iterator[None]:
    """sympy's routines cannot be asked to stop, so they are interrupted."""
    if getattr(_watched, "is_on", False):
        yield
        return
    try:
        _watched.is_on = True
        with _watched_at_each_tick() if sys.platform == "emscripten" else _watched_by_a_thread():
            yield
    except _Late:
        raise LimitError(
            f"The integration did not finish in {limits.INTEGRATION_SECONDS} seconds, which is the limit. "
            "Use fewer variables or simpler formulas, or put numbers in for the symbols."
        ) from None
    finally:
        _watched.is_on = False
