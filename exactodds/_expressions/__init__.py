"""Written forms, the number reader and its grammar, and proof."""
