"""What a line of working may hold besides arithmetic, and how each form is spelled."""
