"""Finding best play. States and options go by number, and nothing here is worded."""
