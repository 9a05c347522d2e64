"""Exact arithmetic on FLINT: linear algebra, convolution and series. Nothing here writes prose."""
