"""The `exactodds` command."""

from exactodds._cli import claims, games, tables
from exactodds._cli.command import main

__all__ = ["claims", "games", "main", "tables"]
