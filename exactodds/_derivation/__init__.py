"""The results that users hold: derivations and tables."""
