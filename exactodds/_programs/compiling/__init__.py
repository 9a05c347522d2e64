"""From a function's source to a graph of small operations, between any two of which a run can stop."""
