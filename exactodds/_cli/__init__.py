"""The `exactodds` command."""

from exactodds._cli import claims, dice, games, programs, tables, working
from exactodds._cli.command import main

__all__ = ["claims", "dice", "games", "main", "programs", "tables", "working"]
