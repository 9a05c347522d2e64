"""The working of a program, in its own names."""
