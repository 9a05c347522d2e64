"""What a question is made of: sources of chance, and formulas and statements in them."""
