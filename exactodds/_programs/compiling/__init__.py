"""From a function's source to a graph of small instructions, between any two of which a run can stop."""
