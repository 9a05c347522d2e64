"""How counts are usually got wrong."""
