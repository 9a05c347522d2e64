"""A teacher's work: worksheets, marking a class, and reading a student's working."""
