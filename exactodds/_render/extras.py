"""Importing what only an extra installs."""

import importlib
from typing import Any

from exactodds.errors import ExactOddsError


class _MissingExtra(ExactOddsError, ImportError):
    pass


def for_pictures(module: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError:
        raise _MissingExtra(
            f"Pictures need {module.partition('.')[0]}, which is not installed. "
            'In your clone of exactodds, run: pip install ".[plot]"'
        ) from None
