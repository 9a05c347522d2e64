"""The values of questions, with no prose."""
