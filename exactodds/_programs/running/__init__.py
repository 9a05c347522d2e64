"""Running a compiled program in a copy of its surroundings, from one state to the next."""
