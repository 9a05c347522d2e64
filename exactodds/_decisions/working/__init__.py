"""The working of best play."""
