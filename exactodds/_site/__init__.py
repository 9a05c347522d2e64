"""What the site runs: the manual's examples when it is built, and the reader's own in the playground."""
