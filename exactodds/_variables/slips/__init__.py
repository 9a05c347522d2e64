"""How questions about variables are usually got wrong."""
