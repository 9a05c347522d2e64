"""Games with choices: best play, and its proof."""
