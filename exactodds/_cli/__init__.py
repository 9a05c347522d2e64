"""The `exactodds` command."""

from exactodds._cli import claims, classroom, dice, games, programs, tables, working
from exactodds._cli.command import main

__all__ = ["claims", "classroom", "dice", "games", "main", "programs", "tables", "working"]
