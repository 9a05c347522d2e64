"""Values that stand in for many that the program cannot tell apart. Each changes the plan if it is asked for more."""
