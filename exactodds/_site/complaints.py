"""An error in a reader's Python, in plain words."""

from __future__ import annotations

import traceback

import exactodds
from exactodds._claims.allowed import MODULES
from exactodds._site.blocks import name_of
from exactodds.errors import DerivationError, ExactOddsError

_INSTALL = "For that, install exactodds on your own computer."
_CAUSES: dict[type[BaseException], str] = {
    EOFError: "The playground cannot ask for input. Put the value in the code.",
    MemoryError: f"The browser has run out of memory. Try a smaller problem. {_INSTALL.replace('that', 'this one')}",
    RecursionError: "Calls go too deep. See that each function which calls itself comes to an end.",
    ZeroDivisionError: "Something is divided by zero.",
    FileNotFoundError: f"The playground cannot see your files. {_INSTALL}",
}


def _undefined(name: str) -> str:
    if name in exactodds.__all__:
        return f"Write eo.{name}, or begin with: from exactodds import {name}"
    if name in MODULES:
        return f"Begin with: from {MODULES[name].rpartition('.')[0]} import {name}"
    return "Check its spelling, and that it is set or imported before this line. Each run starts afresh."


def _cause(error: BaseException) -> str:
    if isinstance(error, ImportError) and error.name and not error.name.startswith("exactodds"):
        package = error.name.partition(".")[0]
        if isinstance(error, ModuleNotFoundError | ExactOddsError):
            plotting = "A plot shows by itself here, after .plot()." if package == "matplotlib" else _INSTALL
            return f"The playground has no package {package}. It has exactodds, sympy and NumPy. {plotting}"
    if isinstance(error, DerivationError):
        return f"The working failed its check, and so is not shown. {error}"
    if isinstance(error, ExactOddsError):
        return str(error)
    if isinstance(error, SyntaxError):
        is_curly = any(quote in error.msg for quote in "“”‘’")
        return f"Python cannot read this: {error.msg.rstrip('?.')}." + ' Type straight quotes, as in "2d6".' * is_curly
    if type(error) is NameError and error.name:
        return f"{error.name} is not defined. {_undefined(error.name)}"
    # Python's own words end with any "Did you mean".
    said = "".join(traceback.TracebackException.from_exception(error).format_exception_only()).strip()
    return next((cause for kind, cause in _CAUSES.items() if isinstance(error, kind)), f"Python stopped with {said}")


def complaint(error: BaseException, code: str) -> tuple[str, int | None]:
    """The cause, and the line of the code on which it came, if any did."""
    name = name_of(code)
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == name]
    line = error.lineno if isinstance(error, SyntaxError) and error.filename == name else lines[-1] if lines else None
    return f"Line {line}: " * bool(line) + _cause(error), line
