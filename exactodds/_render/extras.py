"""Importing what an extra installs, or what a light install leaves out."""

import importlib
from typing import Any

from exactodds.errors import ExactOddsError


class _MissingPackage(ExactOddsError, ImportError):
    pass


def _imported(module: str, users: str, cure: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError:
        package = module.partition(".")[0]
        raise _MissingPackage(f"{users} need {package}, which is not installed. {cure}", name=package) from None


def for_pictures(module: str) -> Any:
    return _imported(module, "Pictures", 'In your clone of exactodds, run: pip install ".[plot]"')


def needed(package: str, users: str) -> Any:
    """A package of the ordinary install. `users` is plural, as in "Simulations"."""
    return _imported(package, users, f"Run: pip install {package}")
