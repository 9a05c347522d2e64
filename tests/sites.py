"""Building the site."""

import importlib
import os
import subprocess
import sys
from pathlib import Path
from unittest import mock

ROOT = Path(__file__).parents[1]
PAGES = sorted(page.relative_to(ROOT / "docs").with_suffix("").as_posix() for page in (ROOT / "docs").rglob("*.md"))


def build(config, target):
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "-f", config, "-d", target]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | {"PYTHONUTF8": "1"}, check=False)


def hook(name):
    """A module of docs/_build, which is no package."""
    with mock.patch.object(sys, "path", [str(ROOT / "docs" / "_build"), *sys.path]):
        return importlib.import_module(name)
