"""The `exactodds` command."""

from exactodds._cli import games, tables
from exactodds._cli.command import main

__all__ = ["games", "main", "tables"]
