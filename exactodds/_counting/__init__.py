"""Counting: the basic formulas, arrangements, selections and shares."""
