"""Steps: how they are written, and how they are checked."""
