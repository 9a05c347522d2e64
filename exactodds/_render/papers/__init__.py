"""Worksheets and their keys, as whole documents to print."""
