"""Exact numbers: reading them, comparing them, and the kernels that compute with them."""
