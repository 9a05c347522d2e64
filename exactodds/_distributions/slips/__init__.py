"""How questions about a law are usually got wrong. This loads when an answer is first diagnosed."""
