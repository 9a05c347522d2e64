"""The models that games are built from: counts, distributions and Markov chains."""
