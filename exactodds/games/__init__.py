"""One module a game. Each states its rules with the public models, and words the result."""
